# A later step fills the value in.
expect: warn
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY: ${REGISTRY}
