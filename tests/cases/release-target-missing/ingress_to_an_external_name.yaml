# Such a Service need not declare ports.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: web-ingress}
      - {base: web-service, spec: {type: ExternalName, externalName: example.test, ports: null, selector: null}}
