# During a rotation the old CA stays beside the new one.
expect: warn
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable}
        - {name: trust, value: {additionalTrustedCAs: [{name: old, data: <expired.crt in base64>}, {name: imageRepository, data: <ca.crt in base64>}]}}
