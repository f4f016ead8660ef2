# The Job mounts labels, and cannot do without a server.
expect: deny
write: {base: add-cluster-config, data: {labels: null, server: ""}}
