# The chart and its values are the same.
rule: release-invalid
expect: warn
cluster: [{helmRelease: {status: deployed, version: 1.0.0, objects: [{base: flux-settings}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, version: 1.0.0, values: {}, objects: [{base: flux-settings}, {base: invalid-service}]}}
