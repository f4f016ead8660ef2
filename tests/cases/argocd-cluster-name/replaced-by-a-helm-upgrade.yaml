# Helm deletes the old Secret after it has created the new one.
expect: quiet
cluster:
  - {base: cluster-secret}
  - {helmRelease: {status: deployed, objects: [{base: cluster-secret}]}}
write:
  helmRelease:
    revision: 2
    status: pending-upgrade
    objects:
      - {base: cluster-secret, metadata: {name: eu}, stringData: {server: "https://eu.example.test"}}
