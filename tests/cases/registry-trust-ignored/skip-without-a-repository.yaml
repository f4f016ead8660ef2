# The flag belongs to the custom repository.
expect: warn
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: true
