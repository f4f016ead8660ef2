# The work does not grow with the number of replicas.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 2000000000, template: {spec: {base: pod}}}}
