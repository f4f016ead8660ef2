# What follows a comma may set any key.
expect: unchecked
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {name: 'demo,a=b'}}]
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site, valuesKey: name, targetPath: global.runtime.name}]
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
