# The controller reads only data.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: ca}, binaryData: {ca.crt: eA==}}
write:
  base: runner-set
  spec: {githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca, key: ca.crt}}}}
