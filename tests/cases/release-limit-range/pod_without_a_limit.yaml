# A maximum for pods gives no default.
expect: warn
cluster:
  - {base: limit-range, spec: {limits: [{type: Pod, max: {memory: 1Gi}}]}}
write: {base: pair}
