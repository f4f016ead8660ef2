argocd-manual-sync-example:
  config: {rules: {argocd-manual-sync: warn}}

cluster-secret:
  apiVersion: v1
  kind: Secret
  metadata:
    name: staging
    labels: {argocd.argoproj.io/secret-type: cluster}
  stringData: {name: staging, server: "https://staging.example.test:6443", config: '{"bearerToken": "planted-token"}'}
