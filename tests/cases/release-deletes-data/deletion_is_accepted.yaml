expect: quiet
base: claim-is-dropped
cluster: [{base: claim-on-disk, metadata: {annotations: {forecheck.dev/accept-deletion: "true"}}}, {base: deleted-volume}, {base: had-claim}]
