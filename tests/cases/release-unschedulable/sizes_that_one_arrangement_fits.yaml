# The small pods must share a node, as the scheduler might not have them do.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {replicas: 2, template: {spec: {base: most-of-a-node}}}}
      - {base: cache, spec: {replicas: 2, template: {spec: {base: one-cpu}}}}
