# Go refuses to send such a header.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"bearerToken": "planted-token\n"}'
