# Another port is another server.
expect: quiet
cluster: [{base: cluster-secret}]
write: {base: cluster-secret, metadata: {name: again}, stringData: {name: again, server: "https://staging.example.test"}}
