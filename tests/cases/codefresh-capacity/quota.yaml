# The quota is below app-proxy's request.
expect: warn
cluster:
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: team}
    spec: {hard: {requests.memory: 256Mi}}
    status: {hard: {requests.memory: 256Mi}, used: {requests.memory: '0'}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-bundled}}}}
