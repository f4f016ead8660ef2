# Six pods of one CPU take the three nodes exactly.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 6, template: {spec: {base: one-cpu}}}}
