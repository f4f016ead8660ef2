# POD.SERVICE resolves at home before SERVICE.NAMESPACE does.
expect: quiet
fixtures: [argo-cd]
cluster:
  - {apiVersion: v1, kind: Namespace, metadata: {name: cache}}
  - {apiVersion: v1, kind: Service, metadata: {name: cache}, spec: {clusterIP: None}}
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {redis: {svc: redis-0.cache}}}}}}
