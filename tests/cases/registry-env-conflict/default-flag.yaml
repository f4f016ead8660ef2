# false is the default, so it need not be exported.
expect: quiet
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: false
