# The claim is reported once, at itself.
expect: warn
cluster:
  - {base: default-storage-class}
  - {base: claim, metadata: {creationTimestamp: '2020-01-01T00:00:00Z'}, spec: {storageClassName: standard}, status: {phase: Pending}}
  - {base: mounter}
audit: true
