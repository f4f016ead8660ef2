# The value decodes, but no certificate loads.
expect: deny
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {name: trust, value: {additionalTrustedCAs: [{name: imageRepository, data: <ca.base64 in base64>}]}}
