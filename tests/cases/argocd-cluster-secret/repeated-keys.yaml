# The last value wins, and null resets an optional struct.
expect: quiet
write:
  base: cluster-secret
  stringData:
    config: '{"tlsClientConfig": {"caData": "<ca.crt in base64>", "insecure": true, "INSECURE": false}, "execProviderConfig": {}, "execProviderConfig": null}'
