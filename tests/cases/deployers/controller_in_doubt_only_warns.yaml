rule: arc-version-mismatch
expect: warn
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}, {base: flux-infra, spec: {rewrite: true}}]
    apps/all.yaml: [{base: runner-set}]
    infra/all.yaml: [{base: arc-controller-0.13.1}]
