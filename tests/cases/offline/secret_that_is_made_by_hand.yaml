rule: release-reference-missing
expect: quiet
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml: [{base: shop-namespace}, {base: web, metadata: {namespace: shop}}]
