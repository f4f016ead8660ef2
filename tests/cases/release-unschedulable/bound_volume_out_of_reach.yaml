# The claim's volume is in a zone that the pod may not use.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
  - {base: volume-in-west}
  - {base: claim, spec: {volumeName: disk}}
write: {base: deployment, spec: {template: {spec: {base: mounting-data, nodeSelector: {zone: east}}}}}
