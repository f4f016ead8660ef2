# Each bound is inclusive.
expect: quiet
cluster:
  - {base: limit-range, spec: {limits: [{type: Container, min: {cpu: 200m}, max: {cpu: 400m}, maxLimitRequestRatio: {cpu: 2}}]}}
write: {base: pair}
