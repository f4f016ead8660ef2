# The set will get its label, so the controller does not delete it.
expect: quiet
fixtures: [arc-namespace]
write:
  helmRelease:
    objects: [{base: arc-controller}, {base: runner-set, metadata: {labels: null}}]
