rule: release-reference-missing
expect: quiet
audit: true
cluster:
  - base: web
    metadata:
      annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: default}
      labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: flux-system}
  - helmRelease: {status: deployed, storedIn: flux-system, values: {forecheck: {skip: [release-reference-missing]}}}
