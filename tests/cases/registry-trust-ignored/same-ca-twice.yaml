# The proxy's CA has the registry's certificate too.
expect: quiet
check:
  files:
    config.yaml: |
      TKG_PROXY_CA_CERT: <ca.crt in base64>
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.crt in base64>
