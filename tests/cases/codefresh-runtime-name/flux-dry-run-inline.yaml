# No source can override an inline value.
expect: deny
cluster:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: site}
    data: {values.yaml: {asYaml: {global: {runtime: {name: demo}}}}}
dryRun: true
write:
  base: runtime-helm-release
  spec:
    chart: {spec: {version: 0.30.0}}
    valuesFrom: [{kind: ConfigMap, name: site}]
    values: {base: runtime-values-bundled, global: {runtime: {name: my demo}}}
