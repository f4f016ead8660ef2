# There are three slots, each needs its host, and the skip flag drops the CA.
expect: warn
check:
  files:
    config.yaml: |
      ADDITIONAL_IMAGE_REGISTRY_1_CA_CERTIFICATE: <ca.crt in base64>
      ADDITIONAL_IMAGE_REGISTRY_2: b.test
      ADDITIONAL_IMAGE_REGISTRY_2_CA_CERTIFICATE: <ca.crt in base64>
      ADDITIONAL_IMAGE_REGISTRY_2_SKIP_TLS_VERIFY: true
      ADDITIONAL_IMAGE_REGISTRY_4: d.test
