# A quota with a scope of pods counts nothing else.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {count/services: 0}, scopes: [NotTerminating]}}
write:
  helmRelease:
    objects:
      - {base: quota-service}
