# Each mistake is reported on its own line.
expect: deny
check:
  files:
    config.yaml: |
      CLUSTER_PLAN: dev
      export TKG_CUSTOM_IMAGE_REPOSITORY=harbor.example.test/tkg
      TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: "true".
