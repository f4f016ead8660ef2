# The release's own quota is not there yet.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: quota, spec: {hard: {cpu: 100m}}}
      - {base: job-of-200m, metadata: {annotations: {helm.sh/hook: pre-install}}}
