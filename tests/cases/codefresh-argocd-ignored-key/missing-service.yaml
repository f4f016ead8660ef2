# The translation names Argo CD's real Services, also where svc was left out.
expect: warn
fixtures: [argo-cd]
write:
  base: runtime-application
  spec:
    source:
      targetRevision: 0.30.0
      helm: {valuesObject: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}
