# config is decoded into a struct.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '["planted-token"]'
