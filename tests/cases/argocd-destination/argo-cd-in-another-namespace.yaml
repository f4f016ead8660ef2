# The clusters of an Application outside Argo CD's namespace are registered elsewhere.
expect: quiet
cluster: [{base: argocd-server-service}]
write: {base: remote-application}
