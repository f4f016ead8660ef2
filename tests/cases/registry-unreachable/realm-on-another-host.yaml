# The host that hands out tokens needs trust as well.
expect: warn
config: {allowHosts: [harbor.example.test]}
hosts: [{url: harbor.example.test, status: 401, headers: {www-authenticate: 'Bearer realm="https://auth.example.test/token"'}}]
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable}
