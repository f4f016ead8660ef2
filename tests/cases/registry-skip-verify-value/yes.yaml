# Only the templates read yes as true.
expect: deny
check:
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY: yes
