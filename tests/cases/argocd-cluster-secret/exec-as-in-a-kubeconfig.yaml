# Argo CD reads env as a map, and args as a list.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"execProviderConfig": {"args": "a b", "env": [{"name": "TOKEN", "value": "planted-token"}]}}'
