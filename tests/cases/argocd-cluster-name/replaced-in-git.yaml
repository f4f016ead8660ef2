# The Application that owns the stored Secret may be the one that applies these files.
expect: warn
cluster: [{base: cluster-secret, metadata: {annotations: {argocd.argoproj.io/tracking-id: "clusters:/Secret:default/staging"}}}]
check:
  files:
    eu.yaml: [{base: cluster-secret, metadata: {name: eu}, stringData: {server: "https://eu.example.test"}}]
