# The ReplicaSet was judged as the Deployment that owns it.
expect: quiet
write: {base: web, kind: ReplicaSet, metadata: {ownerReferences: [{kind: Deployment, name: web, controller: true}]}}
