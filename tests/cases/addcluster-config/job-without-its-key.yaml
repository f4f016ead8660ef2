# The stored ConfigMap lacks the key that the Job reads.
expect: deny
cluster: [{base: add-cluster-config, data: {server: null}}, {base: add-cluster-secret}]
write: {base: add-cluster-job}
