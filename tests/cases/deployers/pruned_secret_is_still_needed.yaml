rule: release-reference-missing
expect: warn
cluster: [{base: kustomization-crd}, {base: flux-namespace}, {base: database, metadata: {namespace: default}}, {base: flux-apps, status: {inventory: {entries: [{id: default_database__Secret}]}}}]
check:
  repository: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps}]
    apps/all.yaml: [{base: web, metadata: {namespace: default}}]
