# A named port is found by name and protocol.
expect: warn
write:
  helmRelease:
    objects:
      - {base: deployment-with-port}
      - {base: web-service, spec: {ports: [{port: 443, targetPort: https, protocol: UDP}]}}
