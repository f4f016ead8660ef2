# Each pod frees the claim when it ends.
expect: quiet
cluster:
  - {base: default-storage-class}
write:
  helmRelease:
    objects:
      - {base: claim, spec: {accessModes: [ReadWriteOncePod]}}
      - {base: job, spec: {parallelism: 2, template: {spec: {base: pod-mounting-data}}}}
