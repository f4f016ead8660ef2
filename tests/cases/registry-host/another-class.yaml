# Another class may want a URL.
expect: warn
write:
  base: tanzu-cluster
  spec:
    topology:
      class: our-own-class
      variables:
        - {name: imageRepository, value: {host: "https://harbor.example.test"}}
