# A map in Helm's values renders as Go's text for it.
expect: deny
cluster: [{base: add-cluster-secret}]
write:
  helmRelease:
    objects:
      - {base: add-cluster-config, data: {annotations: "map[env:staging]"}}
      - {base: add-cluster-job}
