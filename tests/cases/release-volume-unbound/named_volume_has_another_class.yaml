# The claim gets the default class, which the volume lacks.
expect: warn
cluster:
  - {base: default-storage-class}
  - {base: manual-volume}
write: {base: claim, spec: {volumeName: disk}}
