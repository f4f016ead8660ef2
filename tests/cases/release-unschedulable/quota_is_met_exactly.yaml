# A quota may be used up to its last unit.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {cpu: 900m}}, status: {used: {cpu: 100m}}}
write:
  helmRelease:
    objects:
      - {base: pair}
      - {base: pair, metadata: {name: api}}
