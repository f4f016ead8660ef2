# Which block counts depends on the chart's version.
expect: warn
fixtures: [argo-cd]
check:
  files:
    values.yaml:
      - base: runtime-values-0.30
        global: {external-argo-cd: {server: {svc: argocd-server}}, integrations: {argo-cd: {server: {svc: argocd}}}}
