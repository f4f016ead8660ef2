# arc-version-label reports this one.
expect: quiet
fixtures: [arc-namespace]
write:
  base: runner-set
  metadata: {labels: null}
