# A Secret that is being deleted gives up its name.
expect: quiet
cluster: [{base: cluster-secret, metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}]
write: {base: cluster-secret, metadata: {name: eu}, stringData: {server: "https://eu.example.test"}}
