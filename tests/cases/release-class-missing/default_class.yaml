# The claim gets the class that is marked as the default.
expect: quiet
cluster: [{base: storage-class, metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}]
write: {base: stateful-set}
