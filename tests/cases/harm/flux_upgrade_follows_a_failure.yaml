rule: release-invalid
expect: warn
cluster:
  - helmRelease: {status: deployed, version: 1.0.0, objects: [{base: flux-settings}]}
  - helmRelease: {status: failed, revision: 2, version: 1.1.0, objects: [{base: flux-settings}]}
write: {helmRelease: {status: pending-upgrade, revision: 3, version: 1.2.0, objects: [{base: flux-settings}, {base: invalid-service}]}}
