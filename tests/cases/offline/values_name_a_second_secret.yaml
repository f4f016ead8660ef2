rule: release-reference-missing
expect: quiet
check:
  repository: true
  offline: true
  files:
    all.yaml: [{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: dns}, spec: {data: [{secretKey: token}]}}, {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: dns}, spec: {values: {env: [{name: A, valueFrom: {secretKeyRef: {name: dns, key: token}}}, {name: A, valueFrom: {secretKeyRef: {name: of-the-chart, key: token}}}]}}}]
