# keyData holds no key.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"tlsClientConfig": {"certData": "<ca.crt in base64>", "keyData": "<ca.crt in base64>"}}'
