# The near miss is named.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: ca}, data: {ca.cert: x}}
write:
  base: runner-set
  spec: {githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca, key: ca.crt}}}}
