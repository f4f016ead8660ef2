expect: deny
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {postBuild: {substitute: {REGION: eu}, substituteFrom: [{kind: Secret, name: variables}]}}}, {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: variables, namespace: flux-system}, spec: {data: [{secretKey: DOMAIN}]}}]
    apps/all.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "${DOMAIN} ${ZONE}"}}]
