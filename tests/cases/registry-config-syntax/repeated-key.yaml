# The CLI's parser refuses a repeated key.
expect: deny
check:
  files:
    config.yaml: |
      CLUSTER_PLAN: dev
      CLUSTER_PLAN: prod
