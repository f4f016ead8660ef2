# An operator makes pods from the custom resource.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: misspelt-service}
      - {base: prometheus-resource}
