# Without `wait`, a Kustomization is ready before its pods are.
rule: release-reference-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml:
      - {base: flux-namespace}
      - {base: flux-apps}
      - {base: flux-infra, spec: {dependsOn: [{name: apps}]}}
    apps/all.yaml: [{base: web, metadata: {namespace: default}}]
    infra/all.yaml: [{base: database, metadata: {namespace: default}}]
