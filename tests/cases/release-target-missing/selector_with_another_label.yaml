# The value is right, and the label is not.
expect: warn
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: web-service, spec: {selector: {app: null, name: web}}}
