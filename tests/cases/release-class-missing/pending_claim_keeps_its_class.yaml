# The template was corrected, but the StatefulSet uses the old claim.
expect: warn
cluster:
  - {base: default-storage-class}
  - {base: claim, metadata: {name: data-db-0}, spec: {storageClassName: fast}, status: {phase: Pending}}
write: {base: stateful-set}
