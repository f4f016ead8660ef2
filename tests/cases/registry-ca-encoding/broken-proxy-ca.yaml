# The proxy's CA is the one that is read.
expect: deny
check:
  files:
    config.yaml: |
      TKG_PROXY_CA_CERT: <other.crt>
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.crt in base64>
