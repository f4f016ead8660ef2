# Each optional key is written as Argo CD reads it.
expect: quiet
write: {base: cluster-secret, stringData: {shard: "1", namespaces: "shop, web,", clusterResources: "true", project: shop}}
