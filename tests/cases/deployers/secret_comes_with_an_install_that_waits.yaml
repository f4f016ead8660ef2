rule: release-reference-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml:
      - {base: flux-namespace}
      - {base: flux-apps, spec: {wait: true}}
      - {base: flux-infra, spec: {dependsOn: [{name: apps}]}}
    apps/all.yaml: [{base: web, metadata: {namespace: default}}]
    infra/all.yaml: [{base: database, metadata: {namespace: default}}]
