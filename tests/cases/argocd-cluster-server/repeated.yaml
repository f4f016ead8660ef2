# A trailing slash does not make another server.
expect: warn
cluster: [{base: cluster-secret}]
write: {base: cluster-secret, metadata: {name: again}, stringData: {name: again, server: "https://staging.example.test:6443/"}}
