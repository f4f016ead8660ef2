# Only the account of this install is judged.
expect: quiet
user: installer
write: {base: add-cluster-account, metadata: {name: argocd-manager-reader}}
