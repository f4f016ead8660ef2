# One node is in the volume's zone.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
  - {base: volume-in-west}
  - {base: claim, spec: {volumeName: disk}}
write: {base: deployment, spec: {template: {spec: {base: mounting-data}}}}
