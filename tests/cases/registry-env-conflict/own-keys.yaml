# A user's own key may hold a password, and is not looked at.
expect: quiet
check:
  environment: {TKG_CUSTOM_IMAGE_REPOSITORY_PASSWORD: other}
  files:
    config.yaml: |
      CLUSTER_PLAN: dev
      TKG_CUSTOM_IMAGE_REPOSITORY_PASSWORD: planted-token
