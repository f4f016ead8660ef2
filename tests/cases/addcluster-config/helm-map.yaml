# A map in Helm's values renders as Go's text for it.
expect: deny
write:
  helmRelease:
    objects:
      - {base: add-cluster-config, data: {annotations: "map[env:staging]"}}
      - {base: add-cluster-job}
