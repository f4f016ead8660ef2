# While the old controller runs, relabelling in the same release does not save the set.
expect: deny
fixtures: [arc-namespace]
cluster:
  - {base: arc-controller-0.13.1}
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
write:
  helmRelease:
    objects: [{base: arc-controller}, {base: runner-set}]
