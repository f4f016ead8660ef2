rule: release-namespace-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}, {base: flux-infra}]
    apps/all.yaml: [{base: elsewhere}]
    infra/all.yaml: [{base: shop-namespace}]
