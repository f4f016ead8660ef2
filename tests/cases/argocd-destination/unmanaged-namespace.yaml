# The cluster Secret limits Argo CD to other namespaces.
expect: warn
cluster: [{base: cluster-secret, stringData: {namespaces: "shop, web"}}]
write: {base: remote-application}
