# The key is named, and not shown.
expect: deny
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.key in base64>
