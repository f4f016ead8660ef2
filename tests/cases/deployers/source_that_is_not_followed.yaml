rule: release-namespace-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    argo/all.yaml: [{base: argo-apps}, {base: argo-infra}]
    apps/all.yaml: [{base: elsewhere}]
