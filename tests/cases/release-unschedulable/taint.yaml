# The pod does not tolerate the taint.
expect: warn
cluster:
  - {base: node-a, spec: {taints: [{key: dedicated, effect: NoSchedule}]}}
write: {base: deployment}
