# client-go ignores half a pair.
expect: warn
write:
  base: cluster-secret
  stringData:
    config: '{"bearerToken": "planted-token", "tlsClientConfig": {"certData": "<ca.crt in base64>"}}'
