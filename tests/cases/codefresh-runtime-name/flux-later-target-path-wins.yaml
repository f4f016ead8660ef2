# A targetPath beats the entries before it.
expect: deny
cluster:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: site}
    data: {name: my demo, values.yaml: {asYaml: {global: {runtime: {name: demo}}}}}
write:
  base: runtime-helm-release
  spec:
    valuesFrom:
      - {kind: ConfigMap, name: site}
      - {kind: ConfigMap, name: site, valuesKey: name, targetPath: global.runtime.name}
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
