expect: warn
check:
  repository: true
  offline: true
  files:
    backup.yaml: [{base: flux-apps, metadata: {uid: 1-2}, spec: {path: ./apps/gone}}]
    apps/shop/all.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "a"}}]
