# One pod at a time is enough.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {cpu: 200m, pods: 1}}}
write:
  helmRelease:
    objects:
      - {base: job-of-200m, spec: {parallelism: 3, completions: 3}}
      - {base: job-of-200m, metadata: {name: seed}}
