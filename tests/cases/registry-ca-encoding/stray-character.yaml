# zsh shows a percent sign after output that has no final newline.
expect: deny
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_CA_CERTIFICATE: <ca.stray.base64>
