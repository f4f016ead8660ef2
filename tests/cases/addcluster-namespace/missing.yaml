# Helm would leave the ClusterRole and its binding behind.
expect: deny
write:
  helmRelease:
    objects:
      - {base: add-cluster-job, metadata: {namespace: nowhere}}
