# An empty object still selects the plugin.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"bearerToken": "planted-token", "execProviderConfig": {}}'
