# The Job alone needs no more permissions.
expect: quiet
user: installer
cluster:
  - {base: add-cluster-role}
  - {base: add-cluster-binding}
  - {base: add-cluster-config}
  - {base: add-cluster-secret}
write: {base: add-cluster-job}
