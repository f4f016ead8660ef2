# Argo CD retries, so a missing Service only warns.
expect: warn
fixtures: [argo-cd]
write:
  base: runtime-application
  spec: {source: {helm: {valuesObject: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}}
