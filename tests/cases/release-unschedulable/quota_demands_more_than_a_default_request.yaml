# A default request gives no limit.
expect: warn
cluster:
  - {base: quota, spec: {hard: {limits.cpu: 1}}}
  - {base: limit-range, spec: {limits: [{type: Container, defaultRequest: {cpu: 100m}}]}}
write: {base: deployment}
