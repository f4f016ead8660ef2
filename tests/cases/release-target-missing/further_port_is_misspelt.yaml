# The pods have a similar port, which the Service does not use.
expect: warn
write:
  helmRelease:
    objects:
      - {base: deployment-with-port}
      - {base: web-service, spec: {ports: [{port: 80}, {port: 443, targetPort: htps}]}}
