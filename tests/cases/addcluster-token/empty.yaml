# The runtime refuses an empty token.
expect: deny
cluster: [{base: add-cluster-secret, stringData: {csdpToken: ""}}]
write: {base: add-cluster-job}
