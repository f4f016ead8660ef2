# Neither a cordon nor NoSchedule stops a pod that names its node.
expect: quiet
cluster:
  - {base: node-a, spec: {unschedulable: true, taints: [{key: dedicated, effect: NoSchedule}]}}
write: {base: deployment, spec: {template: {spec: {nodeName: a}}}}
