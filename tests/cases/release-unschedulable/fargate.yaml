# Fargate makes a tainted node for each pod.
expect: quiet
cluster:
  - {base: node, metadata: {labels: {eks.amazonaws.com/compute-type: fargate}}, spec: {taints: [{key: eks.amazonaws.com/compute-type, effect: NoSchedule}]}}
write: {base: deployment}
