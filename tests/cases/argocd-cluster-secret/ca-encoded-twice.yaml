# The kubeconfig's value is base64 already.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"tlsClientConfig": {"caData": "<ca.base64 in base64>"}}'
