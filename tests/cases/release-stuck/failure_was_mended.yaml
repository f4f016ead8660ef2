# A later revision is deployed.
expect: quiet
audit: true
cluster:
  - {helmRelease: {status: failed, objects: []}}
  - {helmRelease: {status: deployed, revision: 2, objects: []}}
