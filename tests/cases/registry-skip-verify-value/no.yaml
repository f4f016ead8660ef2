# Verification stays on, as the author wants.
expect: warn
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: no
