expect: deny
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/a.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "a"}}]
    apps/b.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "b"}}]
