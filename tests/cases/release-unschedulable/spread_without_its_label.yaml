# A node without the topology key takes no pod.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {template: {spec: {topologySpreadConstraints: [{base: spread-of-web, topologyKey: rack}]}}}}
