# Any other syntax error is reported where the parser stops.
expect: deny
check:
  files:
    config.yaml: |
      CLUSTER_PLAN: dev
      CLUSTER_NAME: "management
