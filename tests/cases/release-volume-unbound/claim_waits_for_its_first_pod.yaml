# That is how the class works.
expect: quiet
cluster:
  - {base: storage-class, volumeBindingMode: WaitForFirstConsumer}
  - {base: claim, metadata: {creationTimestamp: '2020-01-01T00:00:00Z'}, spec: {storageClassName: standard}, status: {phase: Pending}}
write: {base: mounter}
