# A Cluster's additional registry needs no CA.
expect: quiet
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {name: additionalImageRegistries, value: [{host: "a.test:8443"}, {host: null}]}
