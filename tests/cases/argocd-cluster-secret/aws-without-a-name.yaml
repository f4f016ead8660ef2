# An empty object still selects AWS.
expect: warn
write:
  base: cluster-secret
  stringData:
    config: '{"bearerToken": "planted-token", "awsAuthConfig": {}}'
