# The annotation names the new version.
expect: quiet
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
write: {base: arc-controller, metadata: {annotations: {forecheck.dev/accept-deletion: 0.14.2}}}
