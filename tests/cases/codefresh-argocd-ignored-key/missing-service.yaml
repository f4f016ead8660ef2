# The translation names Argo CD's real Services, also where svc was left out.
expect: warn
fixtures: [argo-cd]
cluster: [{base: argo-cd-server-3.2}]
write:
  base: runtime-application
  spec:
    source:
      targetRevision: 0.30.0
      helm: {valuesObject: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}
