# The operator's word settles a version that the tag does not tell.
expect: deny
fixtures: [arc-namespace, arc-controller]
config: {arc: {controllerVersion: 0.12.1}}
cluster:
  - {base: arc-controller-latest}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}}
