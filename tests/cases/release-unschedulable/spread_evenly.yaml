# Every domain can keep up with the others.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 9, template: {spec: {topologySpreadConstraints: [{base: spread-of-web, topologyKey: zone}]}}}}
