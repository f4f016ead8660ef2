# null decodes to an empty config.
expect: quiet
write:
  base: cluster-secret
  stringData:
    config: 'null'
