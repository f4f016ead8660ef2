# The pod of the workload that runs leaves the other no room.
expect: warn
cluster:
  - {base: node-a}
  - {base: resident-of-web}
  - {base: deployment, status: {readyReplicas: 1}}
  - {base: cache, spec: {template: {spec: {base: most-of-a-node}}}}
audit: true
