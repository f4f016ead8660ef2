rule: release-reference-missing
expect: warn
check:
  repository: true
  offline: true
  files:
    all.yaml: [{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: dns}, spec: {data: [{secretKey: token}]}}, {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: dns}, spec: {values: {env: [{name: A, valueFrom: {secretKeyRef: {name: cloudflare, key: token}}}]}}}]
