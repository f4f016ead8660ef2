# The sum and the counts fit, but the small pods need a node that is free of large ones.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {replicas: 3, template: {spec: {base: most-of-a-node}}}}
      - {base: cache, spec: {template: {spec: {base: one-cpu}}}}
