# app-proxy falls back on the global node selector.
expect: warn
cluster: [{apiVersion: v1, kind: Node, metadata: {name: worker}, status: {allocatable: {cpu: '2', memory: 8Gi}}}]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, global: {nodeSelector: {pool: gitops}}}}}
