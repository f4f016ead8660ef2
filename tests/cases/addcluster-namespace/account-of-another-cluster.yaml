# The Secret stands beside an account of its own.
expect: quiet
cluster: [{base: add-cluster-config}, {base: add-cluster-secret}]
check:
  files:
    staging/add.yaml: [{base: add-cluster-account-with-token}, {base: add-cluster-job}]
    production/account.yaml:
      - {base: add-cluster-account-with-token, metadata: {namespace: default}}
      - {base: add-cluster-account-token}
