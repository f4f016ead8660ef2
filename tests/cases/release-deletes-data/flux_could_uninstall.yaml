expect: warn
cluster: [{base: claim-on-disk}, {base: deleted-volume}, {helmRelease: {status: failed, objects: [{base: claim}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: flux-settings}]}}
