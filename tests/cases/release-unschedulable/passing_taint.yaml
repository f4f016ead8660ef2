# The taint goes when the node is ready.
expect: quiet
cluster:
  - {base: node-a, spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}}
write: {base: deployment}
