expect: quiet
cluster: [{base: stateful-set}, {base: claim-on-disk}, {base: deleted-volume}, {helmRelease: {status: deployed, objects: [{base: stateful-set}]}}]
write: {base: has-only-settings}
