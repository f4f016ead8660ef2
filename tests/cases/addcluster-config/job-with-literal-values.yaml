# A literal value is judged, unless the kubelet expands it.
expect: deny
write:
  base: add-cluster-job
  spec:
    template:
      spec:
        containers:
          - base: add-cluster-container
            env:
              - {name: SERVER, value: <server>}
              - {name: INGRESS_URL, value: $(RUNTIME)}
