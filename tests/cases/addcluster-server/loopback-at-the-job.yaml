# The Job's server is read from the stored ConfigMap.
expect: warn
cluster: [{base: add-cluster-config, data: {server: "https://127.0.0.1:6443"}}, {base: add-cluster-secret}]
write: {base: add-cluster-job}
