expect: deny
check:
  repository: true
  offline: true
  files:
    app.yaml: [{base: argo-apps, spec: {syncPolicy: {syncOptions: [FailOnSharedResource=true]}}}, {base: argo-infra}]
    apps/all.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "a"}}]
    infra/all.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "a"}}]
