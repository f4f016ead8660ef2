# Flux reads only the first YAML document of a source.
expect: quiet
cluster:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: site}
    data:
      values.yaml: 'global: {runtime: {name: demo}}

    ---

    global: {runtime: {name: my demo}}

    '
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site}]
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
