# The claim is older than the LimitRange.
expect: quiet
cluster:
  - {base: limit-range, spec: {limits: [{type: PersistentVolumeClaim, min: {storage: 2Gi}}]}}
  - {base: claim}
audit: true
