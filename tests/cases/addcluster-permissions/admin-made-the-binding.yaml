# The Job alone needs no more permissions.
expect: quiet
user: installer
cluster: [{base: add-cluster-role}, {base: add-cluster-binding}]
write: {base: add-cluster-job}
