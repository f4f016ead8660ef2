# The provisioner has had years.
expect: warn
cluster:
  - {base: default-storage-class}
  - {base: claim, metadata: {creationTimestamp: '2020-01-01T00:00:00Z'}, spec: {storageClassName: standard}, status: {phase: Pending}}
write: {base: mounter}
