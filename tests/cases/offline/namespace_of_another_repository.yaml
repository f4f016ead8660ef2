rule: release-reference-missing
expect: quiet
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml: [{base: web, metadata: {namespace: shop}}, {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: postgres, namespace: shop}, spec: {data: [{secretKey: password}]}}]
