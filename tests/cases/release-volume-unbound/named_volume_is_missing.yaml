# A claim with a volumeName is never provisioned.
expect: warn
cluster:
  - {base: default-storage-class}
write: {base: claim, spec: {volumeName: disk}}
