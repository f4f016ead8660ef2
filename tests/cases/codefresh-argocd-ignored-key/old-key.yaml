# The block is printed translated, with its token masked.
expect: warn
fixtures: [argo-cd]
cluster: [{base: argo-cd-server-3.2}]
write:
  base: runtime-application
  spec:
    source:
      targetRevision: 0.30.0
      helm:
        valuesObject:
          base: runtime-values
          global:
            external-argo-cd: {repoServer: {svc: argocd-repo-server}, auth: {type: token, token: planted-token}}
