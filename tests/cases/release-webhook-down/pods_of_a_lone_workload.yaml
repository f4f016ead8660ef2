# The Deployment is admitted, and its ReplicaSet can create no pod.
expect: warn
cluster: [{base: pod-guard}]
write: {base: deployment}
