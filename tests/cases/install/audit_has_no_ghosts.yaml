# The release rendered a Deployment that is gone, and a Secret that is gone.
rule: release-reference-missing
expect: warn
cluster:
  - {helmRelease: {status: deployed, objects: [{base: web}, {base: database}, {base: operator}]}}
  - {base: web, metadata: {annotations: {base: helm-marks}}}
audit: true
