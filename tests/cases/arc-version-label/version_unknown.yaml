# Neither the image nor a label tells the version.
expect: unchecked
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-latest, metadata: {labels: {app.kubernetes.io/version: null}}}
write:
  base: runner-set
  metadata: {labels: null}
