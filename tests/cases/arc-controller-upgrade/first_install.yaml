# A set that waited for its controller has another version.
expect: deny
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
write: {base: arc-controller}
