# The value decodes, and nothing is verified against it.
expect: warn
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: true
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.base64 in base64>
