# Replicas that share a ReadWriteOncePod claim are left to release-volume-unbound.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
  - {base: claim, spec: {accessModes: [ReadWriteOncePod]}}
write: {base: deployment, spec: {replicas: 2, template: {spec: {base: mounting-data}}}}
