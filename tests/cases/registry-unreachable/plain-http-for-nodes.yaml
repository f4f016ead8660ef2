# containerd does not fall back.
expect: warn
config: {allowHosts: ["harbor.local:443", "harbor.local:80"]}
hosts: [{url: "harbor.local:443", failure: the connection was refused}, {url: "harbor.local:80", status: 200}]
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {name: imageRepository, value: {host: harbor.local/tkg}}
