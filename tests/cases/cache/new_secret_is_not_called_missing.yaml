# The cached list of cluster Secrets lacks the one that has just been created.
rule: argocd-destination
expect: quiet
cluster: [{base: cluster-secret}]
stale: []
write: {base: remote-application}
