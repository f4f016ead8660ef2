# A workload whose pods are ready needs no other node.
expect: quiet
cluster:
  - {base: node-a, spec: {unschedulable: true}}
  - {base: deployment, status: {readyReplicas: 1}}
audit: true
