rule: release-immutable
expect: quiet
cluster: [{base: kustomization-crd}, {base: flux-namespace}, {base: job, metadata: {namespace: default, annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}}}]
check:
  repository: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps}]
    apps/all.yaml: [{base: changed-job, metadata: {namespace: default}}]
