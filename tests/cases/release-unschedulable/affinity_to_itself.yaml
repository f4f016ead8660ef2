# All pods follow the first onto a node that holds two.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 3, template: {spec: {base: one-cpu, affinity: {base: beside-web}}}}}
