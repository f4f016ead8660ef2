# The audit lists no Certificates, but Helm's record has them.
rule: release-reference-missing
expect: quiet
cluster:
  - helmRelease:
      status: deployed
      objects: [{base: web}, {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web}, spec: {secretName: database}}]
  - {base: web, metadata: {annotations: {base: helm-marks}}}
audit: true
