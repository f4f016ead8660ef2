# This cluster's Services say nothing about another's.
expect: quiet
fixtures: [argo-cd]
write:
  base: runtime-application
  spec:
    source: {helm: {valuesObject: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}
    destination: {name: staging}
