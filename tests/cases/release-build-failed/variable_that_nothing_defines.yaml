expect: deny
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {postBuild: {substitute: {REGION: eu}}}}]
    apps/all.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "${REGOIN}"}}]
