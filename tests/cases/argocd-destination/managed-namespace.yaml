# Argo CD trims each entry of the list.
expect: quiet
cluster: [{base: cluster-secret, stringData: {namespaces: "shop, nowhere"}}]
write: {base: remote-application}
