# Flux's docs and its code disagree on which of the two wins.
expect: unchecked
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {name: my demo}}]
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site, valuesKey: name, targetPath: global.runtime.name}]
    values: {base: runtime-values-bundled}
