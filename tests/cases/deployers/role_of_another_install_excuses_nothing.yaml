rule: release-reference-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}, {base: flux-infra}]
    apps/all.yaml: [{base: web}]
    infra/all.yaml: [{base: admin-binding}, {base: maker-account}, {base: operator}]
