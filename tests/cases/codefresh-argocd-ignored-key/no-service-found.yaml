# With no Service to suggest, the remedy says so.
expect: warn
write:
  base: runtime-application
  spec:
    source:
      targetRevision: 0.30.0
      helm: {valuesObject: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}
