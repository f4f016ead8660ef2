# An additional registry is a bare host, and is listed once.
expect: deny
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {name: additionalImageRegistries, value: [{host: a.test/apps}, {host: "b.test;id"}, {host: c.test}, {host: c.test}]}
