# An override replaces the list.
expect: quiet
write:
  base: tanzu-cluster
  spec:
    topology:
      controlPlane: {variables: {overrides: [{name: additionalImageRegistries, value: [{host: a.test}]}]}}
      variables:
        - {name: additionalImageRegistries, value: [{host: a.test}]}
