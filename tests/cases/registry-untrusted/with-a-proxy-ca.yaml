# A proxy's CA shows that something between may serve another certificate.
expect: warn
base: registry-example
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY: harbor.example.test/tkg
      TKG_PROXY_CA_CERT: <other.crt in base64>
