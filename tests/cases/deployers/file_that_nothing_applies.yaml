rule: release-namespace-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml: [{base: deployment, metadata: {namespace: default}}]
    tests/sample.yaml: [{base: elsewhere}]
