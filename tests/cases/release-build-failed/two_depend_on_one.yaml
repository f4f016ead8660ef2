expect: quiet
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {dependsOn: [{name: infra}, {name: b}]}}, {base: flux-apps, metadata: {name: b}, spec: {dependsOn: [{name: infra}]}}, {base: flux-infra}]
    apps/all.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "a"}}]
    infra/all.yaml: [{base: shop-namespace}]
