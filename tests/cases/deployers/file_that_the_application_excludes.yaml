rule: release-namespace-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    apps/app.yaml: [{base: argo-apps, spec: {source: {directory: {include: web.yaml}}}}]
    apps/web.yaml: [{base: deployment}]
    apps/draft.yaml: [{base: elsewhere}]
