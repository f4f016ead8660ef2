# Flux takes the quotes off the value of a targetPath.
expect: quiet
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {name: '"demo"'}}]
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site, valuesKey: name, targetPath: global.runtime.name}]
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
