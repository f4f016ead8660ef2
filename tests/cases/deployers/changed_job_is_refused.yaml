rule: release-immutable
expect: deny
cluster: [{base: kustomization-crd}, {base: flux-namespace}, {base: job, metadata: {namespace: default}}]
check:
  repository: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps}]
    apps/all.yaml: [{base: changed-job, metadata: {namespace: default}}]
