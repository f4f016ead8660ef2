# A controller without pods deletes nothing yet.
expect: warn
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
old: {base: arc-controller-0.13.1, spec: {replicas: 0}}
write: {base: arc-controller, spec: {replicas: 0}}
