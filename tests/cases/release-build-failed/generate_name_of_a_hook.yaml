expect: quiet
check:
  repository: true
  offline: true
  files:
    app.yaml: [{base: argo-apps}]
    apps/all.yaml: [{base: job, metadata: {name: null, generateName: migrate-, annotations: {argocd.argoproj.io/hook: Sync}}}]
