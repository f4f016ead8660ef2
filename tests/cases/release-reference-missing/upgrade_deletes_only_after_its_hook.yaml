# A pre-upgrade hook still finds what the upgrade is about to delete.
expect: quiet
cluster: [{base: database}, {helmRelease: {status: deployed, objects: [{base: database}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: migration}]}}
