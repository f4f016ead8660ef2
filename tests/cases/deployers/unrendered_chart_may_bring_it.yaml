rule: release-reference-missing
expect: unchecked
check:
  repository: true
  complete: true
  files:
    argo/all.yaml: [{base: argo-apps}, {base: remote-chart-application}]
    apps/all.yaml: [{base: web}]
