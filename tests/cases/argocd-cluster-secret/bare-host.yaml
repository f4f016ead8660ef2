# client-go takes a server without a scheme, and config may be empty.
expect: quiet
write: {base: cluster-secret, stringData: {server: "staging.example.test:6443", config: ""}}
