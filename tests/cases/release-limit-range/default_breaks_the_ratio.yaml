# The maximum of a LimitRange in the input becomes the default limit.
expect: warn
check:
  files:
    shop.yaml:
      - {base: limit-range, spec: {limits: [{type: Container, max: {cpu: 1}, maxLimitRequestRatio: {cpu: 2}}]}}
      - {base: pair}
