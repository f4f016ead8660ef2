# An optional source cannot override those after it.
expect: deny
cluster:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: site}
    data: {values.yaml: {asYaml: {global: {runtime: {name: my demo}}}}}
write:
  base: runtime-helm-release
  spec:
    chart: {spec: {version: 0.30.0}}
    valuesFrom: [{kind: Secret, name: later, optional: true}, {kind: ConfigMap, name: site}]
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
