# The vendor's Secret has the key, with a placeholder under data.
expect: deny
alsoDenied: [release-invalid]
cluster: [{base: add-cluster-config}]
check:
  files:
    add.yaml: [{base: add-cluster-secret, stringData: null, data: {csdpToken: <csdpToken>}}, {base: add-cluster-job}]
