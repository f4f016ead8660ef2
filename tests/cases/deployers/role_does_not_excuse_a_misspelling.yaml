rule: release-reference-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml:
      - {base: web}
      - {base: database, metadata: {name: databse}}
      - {base: admin-binding}
      - {base: maker-account}
      - {base: operator}
