# The CLI reads only the proxy's CA.
expect: warn
check:
  files:
    config.yaml: |
      TKG_PROXY_CA_CERT: <other.crt in base64>
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.crt>
