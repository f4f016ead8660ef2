# The status says only ContainerCreating.
expect: warn
audit: true
cluster:
  - {base: unready-web}
  - {base: unready-pod, status: {phase: Pending}}
  - {base: event-of-pod, reason: FailedMount, message: "MountVolume.SetUp failed for volume data: access denied"}
