# The binding was refused, so the cluster would be added with an account that may do nothing.
expect: deny
cluster: [{base: add-cluster-config}, {base: add-cluster-secret}]
user: installer
write: {base: add-cluster-job}
