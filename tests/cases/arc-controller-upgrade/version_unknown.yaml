# Neither the image nor a label tells the version.
expect: unchecked
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
write: {base: arc-controller-latest, metadata: {labels: {app.kubernetes.io/version: null}}}
