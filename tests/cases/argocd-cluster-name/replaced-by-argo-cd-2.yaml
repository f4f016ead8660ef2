# Under label tracking, the instance label names the Application.
expect: warn
cluster: [{base: cluster-secret, metadata: {labels: {app.kubernetes.io/instance: clusters}}}]
write:
  base: cluster-secret
  metadata: {name: eu, labels: {app.kubernetes.io/instance: clusters}}
  stringData: {server: "https://eu.example.test"}
