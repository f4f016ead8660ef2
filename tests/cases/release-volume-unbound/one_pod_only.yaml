# The second replica can never mount it.
expect: warn
cluster:
  - {base: default-storage-class}
write:
  helmRelease:
    objects:
      - {base: claim, spec: {accessModes: [ReadWriteOncePod]}}
      - {base: mounter, spec: {replicas: 2}}
