# The Secret has the token under another key.
expect: deny
cluster:
  - {base: add-cluster-secret, stringData: {csdpToken: null, csdp-token: planted-token}}
  - {base: add-cluster-config}
write: {base: add-cluster-job}
