rule: arc-runner-bounds
expect: quiet
check:
  repository: true
  offline: true
  files:
    argo/all.yaml:
      - {base: argo-apps, spec: {sources: [{repoURL: "https://git.example.test/infra", path: apps}, {repoURL: "https://git.example.test/infra", path: infra}]}}
    apps/all.yaml: [{base: runner-set, spec: {minRunners: 5, maxRunners: 1}}]
    infra/all.yaml: [{base: runner-set}]
