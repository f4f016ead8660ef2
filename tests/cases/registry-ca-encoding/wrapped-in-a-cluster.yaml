# Go's decoder ignores line breaks.
expect: quiet
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {name: trust, value: {additionalTrustedCAs: [{name: imageRepository, data: <ca.wrapped.base64>}]}}
