# Only the API server's own Service name is the in-cluster address.
expect: quiet
write: {base: add-cluster-config, data: {server: "https://kubernetes.example.test"}}
