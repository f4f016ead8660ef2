# Go also decodes bytes from a list of numbers.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"tlsClientConfig": {"caData": [1, 2, 3]}}'
