# A node without the topology key keeps no pod out.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 4, template: {spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{base: web-on-node, topologyKey: rack}]}}}}}}
