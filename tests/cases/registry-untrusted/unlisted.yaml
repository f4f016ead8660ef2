# Only a listed host is asked.
expect: quiet
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable}
        - {name: trust, value: {additionalTrustedCAs: [{name: imageRepository, data: <other.crt in base64>}]}}
