# Older releases skip provideClusterInfo.
expect: warn
write:
  base: cluster-secret
  stringData:
    config: '{"execProviderConfig": {"command": "login", "apiVersion": "client.authentication.k8s.io/v1", "provideClusterInfo": "true"}}'
