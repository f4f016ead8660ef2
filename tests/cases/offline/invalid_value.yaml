rule: release-invalid
expect: deny
check:
  repository: true
  offline: true
  files:
    all.yaml: [{base: deployment, spec: {replicas: -1}}]
