# The pod exists while the test runs.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: misspelt-service}
      - {base: job, metadata: {annotations: {helm.sh/hook: test}}, spec: {template: {metadata: {labels: {app: wbe}}}}}
