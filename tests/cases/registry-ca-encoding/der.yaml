# Go loads only PEM.
expect: deny
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.der.base64>
