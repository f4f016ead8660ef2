# With the protocol http, port 80 is asked.
expect: quiet
cluster: [{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}}]
config: {allowHosts: [g.codefresh.io, api.github.com, bitbucket.org, '*.example.test']}
hosts: [{url: 'a.example.test:80', status: 404}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingress: {enabled: true, hosts: [a.example.test], protocol: http}}}
