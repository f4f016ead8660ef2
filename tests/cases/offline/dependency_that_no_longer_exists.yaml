rule: release-dependency-missing
expect: warn
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {path: ./clusters/prod, dependsOn: [{name: monitoring}]}}]
