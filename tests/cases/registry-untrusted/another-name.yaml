# The right CA does not help a certificate for another host.
expect: deny
config: {allowHosts: [mirror.example.test]}
hosts: [{url: mirror.example.test, status: 200, chain: <harbor.crt>}]
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY: mirror.example.test/tkg
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.crt in base64>
