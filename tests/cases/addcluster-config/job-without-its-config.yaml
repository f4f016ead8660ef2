# kubectl goes on to the Job after the ConfigMap was refused.
expect: deny
cluster: [{base: add-cluster-secret}]
write: {base: add-cluster-job}
