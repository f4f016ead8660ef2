rule: release-invalid
expect: deny
cluster: [{helmRelease: {status: deployed, values: {name: web}, objects: [{base: flux-settings}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, values: {name: Web}, objects: [{base: flux-settings}, {base: invalid-service}]}}
