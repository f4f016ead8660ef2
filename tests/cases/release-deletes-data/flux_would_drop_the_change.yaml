# A change that is lost can be made again, and a disk cannot.
expect: deny
base: claim-is-dropped
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: flux-settings}]}}
