# The ExternalSecret of the same release will make it.
expect: quiet
fixtures: [arc-controller]
write:
  helmRelease:
    objects:
      - {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: github-token}}
      - {base: runner-set}
