# An empty variable still wins.
expect: deny
check:
  environment: {TKG_CUSTOM_IMAGE_REPOSITORY: ""}
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY: harbor.example.test/tkg
