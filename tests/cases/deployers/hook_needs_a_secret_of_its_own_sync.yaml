rule: release-reference-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    argo/all.yaml: [{base: argo-apps}]
    apps/all.yaml: [{base: migration}, {base: database}]
