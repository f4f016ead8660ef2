# The cluster Secret is refused before Helm has applied anything, even though forecheck may not read Secrets.
rule: argocd-cluster-secret
expect: deny
forbidden: [secrets]
write: {helmRelease: {objects: [{base: maker-account}, {base: cluster-secret, stringData: {config: "{,}"}}]}}
