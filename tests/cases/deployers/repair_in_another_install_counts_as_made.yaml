rule: arc-controller-upgrade
expect: quiet
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}, {base: flux-infra}]
    apps/all.yaml: [{base: runner-set, metadata: {labels: null}}]
    infra/all.yaml: [{base: arc-controller, metadata: {namespace: default}}]
