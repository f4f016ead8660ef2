# The CA of a registry that is not verified is never read.
expect: deny
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {name: additionalImageRegistries, value: [{host: a.test, caCert: text}, {host: b.test, caCert: text, skipTlsVerify: true}]}
