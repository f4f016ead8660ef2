# A Secret does not clash with its own stored version.
expect: quiet
cluster: [{base: cluster-secret}]
old: {base: cluster-secret}
write: {base: cluster-secret, stringData: {server: "https://new.example.test"}}
