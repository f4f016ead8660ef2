rule: release-reference-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}, {base: flux-infra}]
    apps/all.yaml: [{base: web, metadata: {namespace: default}}]
    infra/all.yaml: [{base: admin-binding}, {base: maker-account, metadata: {namespace: default}}, {base: operator, metadata: {namespace: default}}]
