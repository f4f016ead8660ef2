rule: release-reference-missing
expect: warn
check:
  repository: true
  offline: true
  files:
    all.yaml: [{base: web}, {base: database, metadata: {name: databse}}]
