# The CLI's templates need a CA or the skip flag.
expect: deny
check:
  files:
    config.yaml: |
      ADDITIONAL_IMAGE_REGISTRY_1: a.test
      ADDITIONAL_IMAGE_REGISTRY_2: b.test
      ADDITIONAL_IMAGE_REGISTRY_2_SKIP_TLS_VERIFY: true
