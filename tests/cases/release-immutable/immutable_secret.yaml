# The message names neither a key nor a value.
expect: deny
cluster: [{base: database, immutable: true}, {helmRelease: {status: deployed, objects: [{base: database, immutable: true}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: database, immutable: true, stringData: {password: other}}]}}
