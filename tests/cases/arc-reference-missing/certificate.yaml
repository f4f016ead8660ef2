# The ConfigMap has the key.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: ca}, data: {ca.crt: <ca.crt>}}
write:
  base: runner-set
  spec: {githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca, key: ca.crt}}}}
