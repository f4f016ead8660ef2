# The release itself is a Secret.
expect: warn
cluster:
  - {base: quota, spec: {hard: {secrets: 1}}}
write:
  helmRelease:
    objects:
      - {base: database}
