# The pods are not of this release.
expect: quiet
cluster:
  - {base: running-web-pod, metadata: {labels: {app: wbe}}}
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: misspelt-service}
