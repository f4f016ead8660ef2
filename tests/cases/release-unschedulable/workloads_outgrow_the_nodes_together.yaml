# Each workload fits, but their sum does not.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {replicas: 4, template: {spec: {base: one-cpu}}}}
      - {base: cache, spec: {replicas: 3, template: {spec: {base: one-cpu}}}}
