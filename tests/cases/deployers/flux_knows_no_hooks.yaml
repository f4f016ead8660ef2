rule: release-reference-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml: [{base: migration, metadata: {namespace: default}}, {base: database, metadata: {namespace: default}}]
