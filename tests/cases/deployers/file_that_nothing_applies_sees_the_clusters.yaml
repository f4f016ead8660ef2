rule: release-namespace-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml: [{base: shop-namespace}]
    tests/sample.yaml: [{base: elsewhere}]
