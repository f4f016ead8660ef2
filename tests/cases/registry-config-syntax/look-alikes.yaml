# A comment and a value may hold what a key may not.
expect: quiet
check:
  files:
    config.yaml: |
      # TKG_CUSTOM_IMAGE_REPOSITORY_SKIP_TLS_VERIFY:"true"
      CLUSTER_PLAN: dev
      VSPHERE_PASSWORD: a=b:c
