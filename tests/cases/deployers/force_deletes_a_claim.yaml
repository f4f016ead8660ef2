rule: release-immutable
expect: warn
cluster: [{base: kustomization-crd}, {base: flux-namespace}, {base: claim}]
check:
  repository: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {force: true}}]
    apps/all.yaml: [{base: claim, spec: {accessModes: [ReadWriteMany]}}]
