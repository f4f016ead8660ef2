# `flux bootstrap` commits such a binding.
rule: release-reference-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml:
      - {base: web, metadata: {namespace: default}}
      - {base: admin-binding, subjects: [{kind: ServiceAccount, name: kustomize-controller, namespace: flux-system}]}
