# The operator makes the Service.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: prometheus-resource}
      - {base: web-ingress, spec: {rules: null, defaultBackend: {service: {name: prometheus-operated, port: {number: 9090}}}}}
