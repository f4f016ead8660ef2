# A targetPath sets one key.
expect: deny
fixtures: [argo-cd]
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {port: '82'}}]
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site, valuesKey: port, targetPath: global.external-argo-cd.server.port}]
    values: {base: runtime-values}
