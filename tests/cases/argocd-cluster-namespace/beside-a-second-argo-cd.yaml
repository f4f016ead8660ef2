# A cluster can have several installations.
expect: quiet
cluster: [{base: argocd-server-service}, {base: argocd-server-service, metadata: {namespace: default}}]
write: {base: cluster-secret}
