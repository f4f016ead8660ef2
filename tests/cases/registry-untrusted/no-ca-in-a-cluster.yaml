# The nodes' image may trust the registry already.
expect: warn
base: registry-example
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable}
