# Charts leave such ports in a Service that works.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment-with-port}
      - base: web-service
        spec: {ports: [{name: https, port: 443, targetPort: https}, {name: metrics, port: 9090, targetPort: metrics}]}
