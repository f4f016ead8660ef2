# arc-version-label reports this one.
expect: quiet
alsoDenied: [arc-version-label]
fixtures: [arc-namespace]
write:
  base: runner-set
  metadata: {labels: null}
