# In a dry run, the ConfigMap is still that of the commit before.
expect: warn
cluster:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: site}
    data: {values.yaml: {asYaml: {global: {runtime: {name: my demo}}}}}
dryRun: true
write:
  base: runtime-helm-release
  spec:
    chart: {spec: {version: 0.30.0}}
    valuesFrom: [{kind: ConfigMap, name: site}]
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
