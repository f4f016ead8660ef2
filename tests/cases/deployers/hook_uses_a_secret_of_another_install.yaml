rule: release-reference-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    argo/all.yaml: [{base: argo-apps}, {base: argo-infra}]
    apps/all.yaml: [{base: migration}]
    infra/all.yaml: [{base: database}]
