# The remedy names a value, since the chart cannot annotate its Deployment.
expect: deny
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
write: {helmRelease: {objects: [{base: arc-controller, metadata: {labels: {helm.sh/chart: gha-rs-controller-0.14.2}}}]}}
