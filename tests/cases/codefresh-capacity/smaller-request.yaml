# The user's request is merged over the default.
expect: quiet
cluster: [{apiVersion: v1, kind: Node, metadata: {name: worker}, status: {allocatable: {cpu: '2', memory: 384Mi}}}]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, app-proxy: {resources: {requests: {memory: 256Mi}}}}}}
