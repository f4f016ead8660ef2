# Four pods that may not share a node, on three nodes.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 4, template: {spec: {affinity: {base: apart-from-web}}}}}
