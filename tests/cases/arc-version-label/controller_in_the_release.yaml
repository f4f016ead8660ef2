# The set will be repaired when Helm applies it, after the controller.
expect: quiet
fixtures: [arc-namespace]
write:
  helmRelease:
    objects: [{base: arc-controller}, {base: runner-set, metadata: {labels: null}}]
