# With validation skipped there is no hook, so the release's own values are read.
expect: deny
fixtures: [argo-cd]
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    values: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}
