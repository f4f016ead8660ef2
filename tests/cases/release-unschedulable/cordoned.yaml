# The only node is cordoned.
expect: warn
cluster:
  - {base: node-a, spec: {unschedulable: true}}
write: {base: deployment}
