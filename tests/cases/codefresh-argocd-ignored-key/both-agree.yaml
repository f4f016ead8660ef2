# Values that suit either chart lose nothing.
expect: quiet
fixtures: [argo-cd]
cluster: [{base: argo-cd-server-3.2}]
write:
  base: runtime-application
  spec:
    source:
      targetRevision: 0.30.0
      helm: {valuesObject: {base: runtime-values-0.30, global: {external-argo-cd: {server: {svc: argocd-server}}}}}
