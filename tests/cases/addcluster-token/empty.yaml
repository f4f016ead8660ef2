# The runtime refuses an empty token.
expect: deny
cluster: [{base: add-cluster-secret, stringData: {csdpToken: ""}}, {base: add-cluster-config}]
write: {base: add-cluster-job}
