# certData holds no certificate.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"tlsClientConfig": {"certData": "<ca.key in base64>", "keyData": "<ca.crt in base64>"}}'
