# The new controller would delete the set.
expect: deny
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
old: {base: arc-controller-0.13.1}
write: {base: arc-controller}
