# The LimitRange's maximum becomes each container's limit.
expect: warn
cluster:
  - {base: quota, spec: {hard: {limits.cpu: 1}}}
  - {base: limit-range, spec: {limits: [{type: Container, max: {cpu: 600m}}]}}
write: {base: pair}
