# The name matches.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment-with-port}
      - {base: web-service, spec: {ports: [{port: 443, targetPort: https}]}}
