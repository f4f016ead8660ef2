# Of two default classes a claim gets the newer one, which makes volumes only in a zone without nodes.
expect: warn
cluster:
  - {base: node-a}
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata:
      name: anywhere
      creationTimestamp: '2024-01-01T00:00:00Z'
      annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
    provisioner: example.test/disk
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata:
      name: west
      creationTimestamp: '2025-01-01T00:00:00Z'
      annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
    provisioner: example.test/disk
    volumeBindingMode: WaitForFirstConsumer
    allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [west]}]}]
write: {base: stateful-set}
