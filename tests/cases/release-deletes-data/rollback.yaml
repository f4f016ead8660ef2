expect: warn
base: claim-is-dropped
write: {helmRelease: {status: pending-rollback, revision: 2, objects: [{base: settings}]}}
