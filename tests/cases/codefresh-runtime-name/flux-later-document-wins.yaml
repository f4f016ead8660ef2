# Entries apply in their order, whether or not they have a targetPath.
expect: quiet
cluster:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: site}
    data: {name: my demo, values.yaml: {asYaml: {global: {runtime: {name: demo}}}}}
write:
  base: runtime-helm-release
  spec:
    valuesFrom:
      - {kind: ConfigMap, name: site, valuesKey: name, targetPath: global.runtime.name}
      - {kind: ConfigMap, name: site}
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
