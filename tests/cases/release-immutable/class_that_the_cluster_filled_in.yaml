# Neither revision names the class, so it stays.
expect: quiet
cluster: [{base: bound-claim}, {helmRelease: {status: deployed, objects: [{base: claim}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: claim, spec: {volumeMode: Filesystem}}]}}
