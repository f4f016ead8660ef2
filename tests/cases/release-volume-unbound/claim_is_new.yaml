# The provisioner has had no time yet.
expect: quiet
cluster:
  - {base: default-storage-class}
  - {base: claim, metadata: {creationTimestamp: '2999-01-01T00:00:00Z'}, spec: {storageClassName: standard}, status: {phase: Pending}}
write: {base: mounter}
