# A source that is not there yet may override all before it.
expect: unchecked
fixtures: [argo-cd]
cluster:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: site}
    data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: 81}}}}}}
write: {base: runtime-helm-release, spec: {valuesFrom: [{kind: ConfigMap, name: site}, {kind: Secret, name: later}]}}
