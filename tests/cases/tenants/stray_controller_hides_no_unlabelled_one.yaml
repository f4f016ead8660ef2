rule: arc-version-label
expect: fix
cluster:
  - {base: arc-controller-0.9.2, metadata: {name: trial, namespace: tenant}, spec: {replicas: 0}}
  - {base: arc-controller, metadata: {labels: {app.kubernetes.io/part-of: platform}}}
write: {base: runner-set, metadata: {labels: null}}
