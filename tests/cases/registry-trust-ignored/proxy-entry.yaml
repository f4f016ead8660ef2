# The entry named proxy hides the one named imageRepository.
expect: warn
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {name: trust, value: {additionalTrustedCAs: [{name: proxy, data: <other.crt in base64>}, {name: imageRepository, data: <ca.crt in base64>}]}}
