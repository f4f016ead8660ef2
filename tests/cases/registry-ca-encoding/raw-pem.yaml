# The CLI wants base64.
expect: deny
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.crt>
