# An ingress needs no account ID.
expect: quiet
cluster: [{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {codefresh: {accountId: null}, runtime: {ingress: {enabled: true, hosts: [a.test]}}}
