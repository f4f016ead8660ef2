rule: release-reference-missing
expect: warn
audit: true
cluster:
  - {base: web, metadata: {annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: default}}}
  - helmRelease: {status: deployed, storedIn: tenant, values: {forecheck: {skip: [release-reference-missing]}}}
