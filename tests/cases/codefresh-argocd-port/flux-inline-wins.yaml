# Inline values beat a ConfigMap.
expect: quiet
fixtures: [argo-cd]
cluster:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: site}
    data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: 81}}}}}}
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site}]
    values: {base: runtime-values, global: {external-argo-cd: {server: {port: 80}}}}
