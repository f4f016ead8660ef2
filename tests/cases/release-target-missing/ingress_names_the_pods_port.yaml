# An Ingress needs the Service's port.
expect: warn
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: web-service}
      - {base: web-ingress, spec: {rules: null, defaultBackend: {service: {name: web, port: {number: 8080}}}}}
