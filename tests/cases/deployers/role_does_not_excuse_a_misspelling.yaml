rule: release-reference-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml:
      - {base: web, metadata: {namespace: default}}
      - {base: database, metadata: {namespace: default, name: databse}}
      - {base: admin-binding}
      - {base: maker-account, metadata: {namespace: default}}
      - {base: operator, metadata: {namespace: default}}
