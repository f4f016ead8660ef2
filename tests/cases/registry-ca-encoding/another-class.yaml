# Another class may give the variable another meaning.
expect: warn
write:
  base: tanzu-cluster
  spec:
    topology:
      class: our-own-class
      variables:
        - {name: trust, value: {additionalTrustedCAs: [{name: imageRepository, data: <ca.crt>}]}}
