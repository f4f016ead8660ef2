# The binding was refused, so the cluster would be added with an account that may do nothing.
expect: deny
user: installer
write: {base: add-cluster-job}
