# The near miss is named.
expect: warn
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: web-service}
      - {base: web-ingress, spec: {rules: null, defaultBackend: {service: {name: webb, port: {number: 80}}}}}
