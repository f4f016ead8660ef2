# This account lists no Secret, so its Job creates one.
expect: quiet
cluster: [{base: add-cluster-config}, {base: add-cluster-secret}]
check:
  files:
    staging/add.yaml: [{base: add-cluster-account}, {base: add-cluster-job}]
    production/token.yaml: [{base: add-cluster-account-token}]
