# These may be the controllers of two clusters, so neither version is written.
expect: unchecked
check:
  offline: true
  files:
    prod.yaml: [{base: arc-controller-0.13.1}]
    set.yaml: [{base: runner-set, metadata: {labels: null}}]
    staging.yaml: [{base: arc-controller}]
