# The download of kapp-controller reads only the environment.
expect: warn
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.crt in base64>
