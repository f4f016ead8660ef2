# Each wrong field is reported, and none is quoted.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"bearerToken": "planted-token", "tlsClientConfig": {"caData": "-----BEGIN", "insecure": "false"}}'
