# Go takes null for any type, and skips what it does not know.
expect: quiet
write:
  base: cluster-secret
  stringData:
    config: '{"username": null, "awsAuthConfig": null, "tlsClientConfig": {"caData": null, "insecure": null}, "other": 1e999}'
