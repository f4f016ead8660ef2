# Argo CD does not look at the plugin if there is an awsAuthConfig.
expect: quiet
write:
  base: cluster-secret
  stringData:
    config: '{"awsAuthConfig": {"clusterName": "staging"}, "execProviderConfig": {}}'
