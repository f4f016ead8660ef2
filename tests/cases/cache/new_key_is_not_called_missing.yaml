# The token has just been put under the right key.
rule: addcluster-token
expect: quiet
cluster: [{base: add-cluster-config}, {base: add-cluster-secret}]
stale: [{base: add-cluster-config}, {base: add-cluster-secret, stringData: {csdpToken: null, csdp-token: planted-token}}]
write: {base: add-cluster-job}
