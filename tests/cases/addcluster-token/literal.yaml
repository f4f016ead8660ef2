# A token in the Job itself needs no Secret.
expect: quiet
write:
  base: add-cluster-job
  spec:
    template:
      spec:
        containers:
          - base: add-cluster-container
            env:
              - {name: CSDP_TOKEN, value: planted-token}
