# An old fault in config does not excuse a new one.
expect: deny
old: {base: cluster-secret, stringData: {config: '{"tlsClientConfig": {"insecure": "true"}}'}}
write:
  base: cluster-secret
  stringData:
    config: '{"tlsClientConfig": {"caData": "-----BEGIN"}}'
