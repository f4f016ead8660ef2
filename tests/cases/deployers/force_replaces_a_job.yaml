rule: release-immutable
expect: quiet
cluster: [{base: kustomization-crd}, {base: flux-namespace}, {base: job, metadata: {namespace: default}}]
check:
  repository: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {force: true}}]
    apps/all.yaml: [{base: changed-job, metadata: {namespace: default}}]
