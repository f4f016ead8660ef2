# The request is too small.
expect: warn
cluster:
  - {base: limit-range, spec: {limits: [{type: Container, min: {cpu: 201m}}]}}
write: {base: pair}
