# A kubeConfig sends the release to another cluster.
expect: quiet
fixtures: [argo-cd]
write:
  base: runtime-helm-release
  spec:
    kubeConfig: {secretRef: {name: staging}}
    values: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}
