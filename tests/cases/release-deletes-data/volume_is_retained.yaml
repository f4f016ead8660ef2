expect: quiet
base: claim-is-dropped
cluster: [{base: claim-on-disk}, {base: deleted-volume, spec: {persistentVolumeReclaimPolicy: Retain}}, {base: had-claim}]
