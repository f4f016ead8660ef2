# The Argo CD Vault plugin fills in a placeholder under data too.
expect: unchecked
check:
  files:
    cluster.yaml: [{base: cluster-secret, stringData: {config: null}, data: {config: PHBhdGg6YSNiPg==}}]
