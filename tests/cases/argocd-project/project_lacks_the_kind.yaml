expect: warn
check:
  repository: true
  offline: true
  files:
    app.yaml: [{base: argo-apps}, {apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}, spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}], clusterResourceWhitelist: [{group: "", kind: Namespace}]}}]
    apps/all.yaml: [{base: shop-namespace}, {base: admin-binding}]
