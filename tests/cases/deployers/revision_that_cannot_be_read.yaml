rule: release-namespace-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    argo/all.yaml: [{base: argo-apps, spec: {source: {targetRevision: v1}}}]
    apps/all.yaml: [{base: elsewhere}]
