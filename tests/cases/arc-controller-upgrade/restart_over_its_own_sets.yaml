# Nothing has changed while it was stopped.
expect: quiet
cluster:
  - {base: runner-set}
old: {base: arc-controller, spec: {replicas: 0}}
write: {base: arc-controller}
