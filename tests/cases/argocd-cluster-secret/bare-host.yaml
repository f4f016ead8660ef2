# client-go takes a server without a scheme, but may then use plain HTTP.
expect: warn
write: {base: cluster-secret, stringData: {server: "staging.example.test:6443", config: ""}}
