# A name that is not valid is not put into a flag.
expect: deny
write:
  helmRelease:
    objects:
      - {base: add-cluster-job, metadata: {namespace: "agents; id"}}
