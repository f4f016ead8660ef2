# Each pod has a node of its own.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 3, template: {spec: {affinity: {base: apart-from-web}}}}}
