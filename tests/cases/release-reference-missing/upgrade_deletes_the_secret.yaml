# The Secret is in the cluster now, but only the previous revision renders it.
expect: warn
cluster: [{base: database}, {helmRelease: {status: deployed, objects: [{base: web}, {base: database}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: web}]}}
