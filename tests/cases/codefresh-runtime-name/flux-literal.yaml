# With literal, the quotes stay.
expect: deny
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {name: '"demo"'}}]
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site, valuesKey: name, targetPath: global.runtime.name, literal: true}]
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
