# Argo CD 2 tracks by label unless it is told otherwise.
expect: warn
fixtures: [arc-controller]
cluster: [{base: argocd-settings}, {base: argocd-server-deployment}]
write: {base: pruning-set-application}
