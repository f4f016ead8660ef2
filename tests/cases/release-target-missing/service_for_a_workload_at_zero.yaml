# The stored workload will have pods again.
expect: quiet
cluster:
  - {base: deployment, metadata: {name: other}, spec: {replicas: 0, template: {metadata: {labels: {app: wbe}}}}}
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: misspelt-service}
