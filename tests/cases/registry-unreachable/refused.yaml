# Nothing listens at the address.
expect: warn
config: {allowHosts: [harbor.example.test]}
hosts: [{url: harbor.example.test, failure: the connection was refused}]
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable}
