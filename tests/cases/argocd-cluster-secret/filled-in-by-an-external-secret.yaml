# The ExternalSecret merges its keys into this Secret.
expect: warn
write:
  helmRelease:
    objects:
      - {base: cluster-secret, stringData: {server: null}}
      - {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: staging}}
