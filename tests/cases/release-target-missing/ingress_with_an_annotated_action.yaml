# The controller reads this backend from an annotation.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: web-ingress, spec: {rules: null, defaultBackend: {service: {name: ssl-redirect, port: {name: use-annotation}}}}}
