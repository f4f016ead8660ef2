# The API server would name one missing permission at a time.
expect: deny
user: installer
write:
  helmRelease:
    objects:
      - {base: add-cluster-account}
      - {base: add-cluster-role}
      - {base: add-cluster-binding}
      - {base: add-cluster-config}
      - {base: add-cluster-secret}
      - {base: add-cluster-job}
