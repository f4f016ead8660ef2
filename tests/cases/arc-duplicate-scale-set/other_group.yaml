# Each runner group has its own names.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: runner-set, metadata: {namespace: team}, spec: {runnerGroup: large}}
write: {base: runner-set}
