# Each Argo CD has its own names.
expect: quiet
cluster: [{base: cluster-secret, metadata: {namespace: other}}]
write: {base: cluster-secret, metadata: {name: eu}, stringData: {server: "https://eu.example.test"}}
