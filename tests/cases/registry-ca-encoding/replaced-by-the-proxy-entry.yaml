# Nodes get only the entry named proxy.
expect: warn
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {name: trust, value: {additionalTrustedCAs: [{name: proxy, data: <other.crt in base64>}, {name: imageRepository, data: <ca.base64 in base64>}]}}
