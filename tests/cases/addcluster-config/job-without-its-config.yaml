# kubectl goes on to the Job after the ConfigMap was refused.
expect: deny
write: {base: add-cluster-job}
