expect: quiet
check:
  repository: true
  offline: true
  files:
    app.yaml: [{base: argo-apps}, {apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}, spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}], clusterResourceWhitelist: [{group: "*", kind: "*"}]}}]
    apps/all.yaml: [{base: admin-binding}, {base: elsewhere}]
