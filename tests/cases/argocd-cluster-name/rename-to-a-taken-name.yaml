# An update is compared with the other Secrets.
expect: deny
cluster: [{base: cluster-secret}]
old: {base: cluster-secret, metadata: {name: eu}, stringData: {name: eu, server: "https://eu.example.test"}}
write: {base: cluster-secret, metadata: {name: eu}, stringData: {server: "https://eu.example.test"}}
