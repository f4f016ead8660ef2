# No host is called unless it is listed.
expect: quiet
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: []
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingress: {enabled: true, hosts: [runtime.unlisted.test]}}}
