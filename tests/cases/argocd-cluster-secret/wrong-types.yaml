# One wrong type makes Argo CD drop the cluster.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"password": 1234, "disableCompression": "true", "tlsClientConfig": [], "awsAuthConfig": {"roleARN": 1}}'
