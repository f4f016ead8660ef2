# In an upgrade in one commit, the set may come before its controller.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.13.1}
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/accept-deletion: 0.14.2}}
