# A CA is too long to quote.
expect: deny
check:
  environment: {TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <other.crt in base64>}
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.crt in base64>
