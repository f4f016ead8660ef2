# An Ingress takes a bare host.
expect: deny
cluster: [{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingress: {enabled: true, hosts: ['https://a.test']}}}
