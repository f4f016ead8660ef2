# No host is called unless it is listed.
expect: quiet
cluster: [{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}}]
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: []
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingress: {enabled: true, hosts: [runtime.unlisted.test]}}}
