# The token Secret may be stored in the right namespace.
expect: warn
cluster: [{base: add-cluster-config}, {base: add-cluster-secret}]
forbidden: [secrets]
write:
  helmRelease:
    objects:
      - {base: add-cluster-account-with-token}
      - {base: add-cluster-account-token}
      - {base: add-cluster-job}
