# Port 443 is the default.
expect: quiet
config: {allowHosts: [harbor.example.test]}
hosts: [{url: harbor.example.test, status: 401, headers: {www-authenticate: 'Bearer realm="https://harbor.example.test:443/token"'}}]
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable}
