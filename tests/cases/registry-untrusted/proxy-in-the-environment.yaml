# The environment can turn the proxy on.
expect: warn
base: registry-example
check:
  environment: {TKG_HTTP_PROXY_ENABLED: "true"}
  files:
    config.yaml: |
      TKG_CUSTOM_IMAGE_REPOSITORY: harbor.example.test/tkg
