# The claim is in the cluster, and waits for a class.
expect: warn
cluster: [{base: claim, spec: {storageClassName: fast}}]
audit: true
