rule: arc-version-mismatch
expect: deny
alsoDenied: [arc-controller-upgrade]
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}, {base: flux-infra}]
    apps/all.yaml: [{base: runner-set}]
    infra/all.yaml: [{base: arc-controller-0.13.1, metadata: {namespace: default}}]
