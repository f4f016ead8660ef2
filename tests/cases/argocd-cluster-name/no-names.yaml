# A cluster needs no name.
expect: quiet
cluster: [{base: cluster-secret, stringData: {name: null}}]
write: {base: cluster-secret, metadata: {name: eu}, stringData: {name: null, server: "https://eu.example.test"}}
