# A dry run stores nothing, so the Service may be in the same batch.
expect: warn
fixtures: [argo-cd]
dryRun: true
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}
