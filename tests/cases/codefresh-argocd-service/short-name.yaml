# NAME.NAMESPACE is a Service where that namespace exists.
expect: deny
fixtures: [argo-cd]
cluster: [{apiVersion: v1, kind: Namespace, metadata: {name: default}}]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {redis: {svc: redis.default}}}}}}
