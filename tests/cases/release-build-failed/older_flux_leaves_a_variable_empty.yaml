expect: warn
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {postBuild: {substitute: {REGION: eu}}}}]
    clusters/prod/flux.yaml: "# Flux Version: v2.7.5\n{apiVersion: v1, kind: Namespace, metadata: {name: flux-system}}"
    apps/all.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "${ZONE}"}}]
