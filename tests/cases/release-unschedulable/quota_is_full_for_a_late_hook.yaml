# The Deployment has taken everything by then.
expect: warn
cluster:
  - {base: quota, spec: {hard: {cpu: 500m}}}
write:
  helmRelease:
    objects:
      - {base: pair}
      - {base: job-of-200m, metadata: {annotations: {helm.sh/hook: post-install}}}
