# The CLI turns line breaks into spaces.
expect: deny
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.wrapped.base64>
