# Argo CD reads them only under tlsClientConfig.
expect: warn
write:
  base: cluster-secret
  stringData:
    config: '{"caData": "<ca.crt in base64>", "insecure": false}'
