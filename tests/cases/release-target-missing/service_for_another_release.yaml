# That release may be installed later.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {template: {metadata: {labels: {release: shop}}}}}
      - {base: web-service, spec: {selector: {release: blog}}}
