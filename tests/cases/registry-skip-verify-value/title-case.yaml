# All parsers read True alike.
expect: quiet
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: True
