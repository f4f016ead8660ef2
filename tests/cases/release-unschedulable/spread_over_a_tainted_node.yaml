# The tainted node counts as a domain with no pods, so the others get one each.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c, spec: {taints: [{key: dedicated, effect: NoSchedule}]}}
write: {base: deployment, spec: {replicas: 3, template: {spec: {topologySpreadConstraints: [{base: spread-of-web}]}}}}
