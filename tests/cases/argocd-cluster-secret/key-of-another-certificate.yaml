# Go compares the public keys.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"tlsClientConfig": {"certData": "<other.crt in base64>", "keyData": "<ca.key in base64>"}}'
