# The account's token Secret is stored in the right namespace.
expect: quiet
cluster:
  - {base: add-cluster-account-token, metadata: {namespace: kube-system}}
  - {base: add-cluster-config}
  - {base: add-cluster-secret}
write:
  helmRelease:
    objects:
      - {base: add-cluster-account-with-token}
      - {base: add-cluster-account-token}
      - {base: add-cluster-job}
