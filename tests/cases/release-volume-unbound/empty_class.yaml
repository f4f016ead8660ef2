# An empty name does not mean the default.
expect: warn
cluster:
  - {base: default-storage-class}
write: {base: claim, spec: {storageClassName: ''}}
