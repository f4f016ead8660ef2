# A value from a valuesFrom Secret is never quoted.
expect: warn
fixtures: [argo-cd]
cluster:
  - apiVersion: v1
    kind: Secret
    metadata: {name: private}
    stringData: {values.yaml: {asYaml: {global: {external-argo-cd: {redis: {svc: planted-token}}}}}}
write:
  base: runtime-helm-release
  spec: {valuesFrom: [{kind: Secret, name: private}], values: {base: runtime-values}}
