# The same commit may move accountId into the ConfigMap.
expect: warn
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {values.yaml: {asYaml: {}}}}]
dryRun: true
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site}]
    values: {base: runtime-values-bundled, global: {codefresh: {accountId: null}}}
