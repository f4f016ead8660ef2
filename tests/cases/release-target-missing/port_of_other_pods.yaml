# Pods that the release leaves alone have the port.
expect: quiet
cluster:
  - {base: running-web-pod, metadata: {name: canary-1}}
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: named-port-service}
