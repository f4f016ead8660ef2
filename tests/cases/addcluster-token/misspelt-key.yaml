# The Secret has the token under another key.
expect: deny
cluster: [{base: add-cluster-secret, stringData: {csdpToken: null, csdp-token: planted-token}}]
write: {base: add-cluster-job}
