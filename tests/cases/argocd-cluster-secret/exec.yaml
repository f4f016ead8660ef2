# The plugin replaces the static credentials, so they cannot clash.
expect: quiet
write:
  base: cluster-secret
  stringData:
    config: '{"username": "a", "bearerToken": "b", "execProviderConfig": {"command": "login", "args": ["a", null], "env": {"A": "b"}, "apiVersion": "client.authentication.k8s.io/v1"}}'
