expect: quiet
check:
  repository: true
  offline: true
  files:
    app.yaml: [{base: argo-apps}]
    apps/all.yaml: [{base: deployment}]
