# The token Secret may be stored in the right namespace.
expect: warn
forbidden: [secrets]
write:
  helmRelease:
    objects:
      - {base: add-cluster-account-with-token}
      - {base: add-cluster-account-token}
      - {base: add-cluster-job}
