# A name that is not valid is not put into a flag.
expect: deny
alsoDenied: [addcluster-config, addcluster-token, release-namespace-missing]
write:
  helmRelease:
    objects:
      - {base: add-cluster-job, metadata: {namespace: "agents; id"}}
