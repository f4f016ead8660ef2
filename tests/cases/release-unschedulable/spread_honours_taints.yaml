# With nodeTaintsPolicy Honor, the tainted node is no domain.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c, spec: {taints: [{key: dedicated, effect: NoSchedule}]}}
write: {base: deployment, spec: {replicas: 3, template: {spec: {topologySpreadConstraints: [{base: spread-of-web, nodeTaintsPolicy: Honor}]}}}}
