# With fewer domains than minDomains, each gets maxSkew pods at most.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 3, template: {spec: {topologySpreadConstraints: [{base: spread-of-web, topologyKey: zone, minDomains: 3}]}}}}
