# Each node holds one such pod.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 4, template: {spec: {base: most-of-a-node}}}}
