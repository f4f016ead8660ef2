# Sets are upgraded while the controller is scaled to zero.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.13.1, spec: {replicas: 0}}
write: {base: runner-set}
