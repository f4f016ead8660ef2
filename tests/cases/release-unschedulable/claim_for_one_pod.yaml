# ReadWriteOncePod lets one pod use the claim.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
  - {base: claim, spec: {accessModes: [ReadWriteOncePod]}}
write: {base: deployment, spec: {replicas: 2, template: {spec: {base: mounting-data}}}}
