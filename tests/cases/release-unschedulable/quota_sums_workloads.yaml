# Each Deployment would fit alone.
expect: warn
cluster:
  - {base: quota, spec: {hard: {cpu: 700m}}}
write:
  helmRelease:
    objects:
      - {base: pair}
      - {base: pair, metadata: {name: api}}
