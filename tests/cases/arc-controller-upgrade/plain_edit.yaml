# An edit that keeps the version and scope changes nothing for the sets.
expect: quiet
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.9.2}}}
old: {base: arc-controller}
write: {base: arc-controller, spec: {replicas: 2}}
