# The current CA is in an entry that nodes do not get.
expect: deny
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable}
        - {name: trust, value: {additionalTrustedCAs: [{name: new, data: <ca.crt in base64>}, {name: imageRepository, data: <expired.crt in base64>}]}}
