# On an upgrade the role and its binding exist already.
expect: warn
user: installer
write:
  helmRelease:
    revision: 2
    status: pending-upgrade
    objects:
      - {base: add-cluster-account}
      - {base: add-cluster-role}
      - {base: add-cluster-binding}
      - {base: add-cluster-config}
      - {base: add-cluster-secret}
      - {base: add-cluster-job}
