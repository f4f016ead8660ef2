# The upgrade deletes the LimitRange, and the Job's controller tries again.
expect: quiet
cluster:
  - {base: limit-range, spec: {limits: [{type: Container, min: {cpu: 1}}]}}
  - helmRelease:
      status: deployed
      objects: [{base: limit-range, spec: {limits: [{type: Container, min: {cpu: 1}}]}}]
write:
  helmRelease:
    revision: 2
    status: pending-upgrade
    objects: [{base: job-of-200m}]
