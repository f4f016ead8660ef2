# The Job then sends no request.
expect: quiet
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: []
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingress: {enabled: true, hosts: [a.example.test], skipValidation: true}}}
