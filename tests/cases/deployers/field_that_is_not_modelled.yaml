rule: release-namespace-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps, spec: {rewrite: true}}]
    apps/all.yaml: [{base: elsewhere}]
