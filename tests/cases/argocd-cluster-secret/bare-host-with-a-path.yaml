# client-go takes a path only after a scheme.
expect: deny
write: {base: cluster-secret, stringData: {server: rancher.example.test/k8s/clusters/c-1}}
