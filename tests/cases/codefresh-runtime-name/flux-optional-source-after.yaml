# An optional source that is missing may yet override those before it.
expect: warn
cluster:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: site}
    data: {values.yaml: {asYaml: {global: {runtime: {name: my demo}}}}}
write:
  base: runtime-helm-release
  spec:
    chart: {spec: {version: 0.30.0}}
    valuesFrom: [{kind: ConfigMap, name: site}, {kind: Secret, name: later, optional: true}]
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
