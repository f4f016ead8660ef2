# Helm would leave the ClusterRole and its binding behind.
expect: deny
alsoDenied: [addcluster-config, addcluster-token, release-namespace-missing]
write:
  helmRelease:
    objects:
      - {base: add-cluster-job, metadata: {namespace: nowhere}}
