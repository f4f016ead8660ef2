# The class writes the flag only beside an entry, whatever that holds.
expect: warn
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable, value: {tlsCertificateValidation: false}}
        - {name: trust, value: {additionalTrustedCAs: [{name: imageRepository, data: YQ==}]}}
