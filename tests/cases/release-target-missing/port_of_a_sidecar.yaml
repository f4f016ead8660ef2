# The injected container may have the port.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {template: {metadata: {annotations: {sidecar.example.test/inject: "true"}}}}}
      - {base: named-port-service}
