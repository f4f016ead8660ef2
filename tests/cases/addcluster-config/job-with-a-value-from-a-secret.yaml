# Only ConfigMaps are followed.
expect: quiet
write:
  base: add-cluster-job
  spec:
    template:
      spec:
        containers:
          - base: add-cluster-container
            env:
              - {name: SERVER, valueFrom: {secretKeyRef: {name: cluster, key: server}}}
