# A pool's override is judged too.
expect: deny
write:
  base: tanzu-cluster
  spec:
    topology:
      workers:
        machineDeployments:
          - variables: {overrides: [{name: imageRepository, value: {host: "https://harbor.example.test"}}]}
