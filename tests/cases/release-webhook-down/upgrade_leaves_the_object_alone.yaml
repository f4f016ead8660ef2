# Helm 3 does not send an object that has not changed.
expect: warn
cluster: [{base: guard}, {helmRelease: {status: deployed, objects: [{base: settings}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: settings}]}}
