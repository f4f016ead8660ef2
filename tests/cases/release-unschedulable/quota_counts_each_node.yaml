# A DaemonSet has a pod on each node whose taints it tolerates.
expect: warn
cluster:
  - {base: quota, spec: {hard: {pods: 1}}}
  - {base: node}
  - {base: node, metadata: {name: second}}
  - {base: node, metadata: {name: tainted}, spec: {taints: [{key: gpu, effect: NoSchedule}]}}
write: {base: deployment, kind: DaemonSet}
