# Argo CD's other Secrets have other keys.
expect: quiet
write: {base: cluster-secret, metadata: {labels: {argocd.argoproj.io/secret-type: repository}}, stringData: {server: null}}
