rule: release-reference-missing
expect: warn
check:
  repository: true
  offline: true
  files:
    app.yaml: [{base: argo-apps}]
    apps/all.yaml: [{base: web}, {base: database, metadata: {annotations: {argocd.argoproj.io/sync-wave: "1"}}}]
