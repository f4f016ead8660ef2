# The Deployment belongs to a release, and the others do not.
expect: quiet
audit: true
cluster:
  - {base: deployment, metadata: {annotations: {base: helm-marks}}}
  - {base: deployment, metadata: {name: api}, spec: {template: {metadata: {labels: {app: api}}}}}
  - {base: web-service}
  - {base: web-ingress}
  - {base: web-autoscaler}
