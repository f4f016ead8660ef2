# Each flag is reported.
expect: warn
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY: harbor.example.test/tkg
      TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: true
      ADDITIONAL_IMAGE_REGISTRY_1: a.test
      ADDITIONAL_IMAGE_REGISTRY_1_SKIP_TLS_VERIFY: true
