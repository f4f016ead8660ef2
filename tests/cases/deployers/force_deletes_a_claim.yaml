rule: release-deletes-data
expect: deny
cluster: [{base: kustomization-crd}, {base: flux-namespace}, {base: claim-on-disk}, {base: deleted-volume}]
check:
  repository: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {force: true}}]
    apps/all.yaml: [{base: claim, metadata: {namespace: default}, spec: {accessModes: [ReadWriteMany]}}]
