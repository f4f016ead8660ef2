# The pods have a similar port, which the Service does not use.
expect: warn
write:
  helmRelease:
    objects:
      - {base: deployment-with-port}
      - {base: web-service, spec: {ports: [{name: plain, port: 80}, {name: secure, port: 443, targetPort: htps}]}}
