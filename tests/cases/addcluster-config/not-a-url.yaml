# Argo CD cannot dial this server.
expect: deny
write: {base: add-cluster-config, data: {server: "https://staging example"}}
