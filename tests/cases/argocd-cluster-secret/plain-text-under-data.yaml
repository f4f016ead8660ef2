# The server is there, so it is not reported as missing.
expect: deny
alsoDenied: [release-invalid]
check:
  files:
    cluster.yaml: [{base: cluster-secret, stringData: null, data: {server: "https://staging.example.test"}}]
