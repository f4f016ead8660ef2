# A fresh kind node trusts only what it is given.
expect: deny
base: registry-example
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY: harbor.example.test/tkg
