# The pod mounts a claim whose volume was deleted.
expect: warn
cluster:
  - {base: claim, spec: {volumeName: disk}, status: {phase: Lost}}
write: {base: mounter}
