# A dry run stores nothing, so the controller may be part of it.
expect: warn
fixtures: [arc-namespace]
dryRun: true
write:
  base: runner-set
  metadata: {labels: null}
