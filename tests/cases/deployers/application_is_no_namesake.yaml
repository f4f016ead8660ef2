# The Secret is not named after an operator's resource.
rule: release-reference-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    argo/all.yaml: [{base: argo-apps, metadata: {name: database}}]
    apps/all.yaml: [{base: web}]
