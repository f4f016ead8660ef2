# The running pod has the old name, but is about to be replaced.
expect: warn
cluster:
  - {base: running-web-pod}
write:
  helmRelease:
    objects:
      - {base: deployment-with-port}
      - {base: named-port-service}
