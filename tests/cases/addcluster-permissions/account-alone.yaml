# `argocd cluster add` creates the same account, and `cf` appends the time to its name.
expect: warn
user: installer
write: {base: add-cluster-account, metadata: {name: argocd-manager-1798188937000}}
