# The sum fits, but no two of the pods share a node.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {replicas: 2, template: {spec: {base: most-of-a-node}}}}
      - {base: cache, spec: {replicas: 2, template: {spec: {base: most-of-a-node}}}}
