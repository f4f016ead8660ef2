# A killed helm leaves this behind.
expect: warn
audit: true
cluster:
  - {helmRelease: {status: deployed, objects: []}}
  - {helmRelease: {status: pending-upgrade, revision: 2, objects: []}}
