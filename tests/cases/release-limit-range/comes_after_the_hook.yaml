# The release's own LimitRange is not there yet.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: limit-range, spec: {limits: [{type: Container, min: {cpu: 1}}]}}
      - {base: job-of-200m, metadata: {annotations: {helm.sh/hook: pre-install}}}
