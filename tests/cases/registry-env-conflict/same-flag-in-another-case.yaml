# True and true mean the same.
expect: quiet
check:
  environment: {TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: "true"}
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: True
