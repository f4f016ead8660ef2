# The default makes the pod invalid.
expect: warn
cluster:
  - {base: limit-range, spec: {limits: [{type: Container, default: {cpu: 100m}}]}}
write: {base: pair}
