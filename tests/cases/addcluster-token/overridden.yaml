# The chart appends the user's variables, and the last one wins.
expect: quiet
write:
  base: add-cluster-job
  spec:
    template:
      spec:
        containers:
          - base: add-cluster-container
            env:
              - {name: CSDP_TOKEN, valueFrom: {secretKeyRef: {name: missing, key: token}}}
              - {name: CSDP_TOKEN, value: planted-token}
