# Argo CD takes three schemes.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"proxyUrl": "proxy.example.test:3128"}'
