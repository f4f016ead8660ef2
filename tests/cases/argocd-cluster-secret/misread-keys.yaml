# Argo CD takes any value for these keys.
expect: warn
write:
  base: cluster-secret
  stringData: {name: "staging\n", shard: first, namespaces: "[shop, web]", clusterResources: "True", project: "a, b"}
