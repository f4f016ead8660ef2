# The key belongs to the certificate.
expect: quiet
write:
  base: cluster-secret
  stringData:
    config: '{"tlsClientConfig": {"caData": "<other.crt in base64>", "certData": "<ca.crt in base64>", "keyData": "<ca.key in base64>"}}'
