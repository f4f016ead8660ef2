rule: release-namespace-missing
expect: deny
check:
  repository: true
  complete: true
  files:
    argo/all.yaml: [{base: argo-apps}, {base: argo-infra}]
    apps/all.yaml: [{base: elsewhere}]
    infra/all.yaml: [{base: job, metadata: {annotations: {helm.sh/hook: pre-install}}}]
