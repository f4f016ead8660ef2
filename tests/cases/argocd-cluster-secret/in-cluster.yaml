# For its own cluster Argo CD uses neither the TLS settings nor the plugin.
expect: quiet
write:
  base: cluster-secret
  stringData:
    server: https://kubernetes.default.svc
    config: '{"tlsClientConfig": {"caData": "YQ==", "insecure": true}, "execProviderConfig": {}}'
