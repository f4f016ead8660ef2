# Go lower-cases the scheme.
expect: quiet
write:
  base: cluster-secret
  stringData:
    config: '{"proxyUrl": "SOCKS5://proxy.example.test:1080"}'
