rule: release-reference-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    argo/all.yaml: [{base: argo-apps}]
    apps/all.yaml:
      - {base: web, metadata: {annotations: {argocd.argoproj.io/sync-wave: "1"}}}
      - {base: database, metadata: {annotations: {argocd.argoproj.io/sync-wave: "1"}}}
