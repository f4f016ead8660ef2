# The two must share a node, and no node holds both.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: cache, spec: {template: {spec: {base: one-cpu, affinity: {base: beside-web}}}}}
      - {base: large-web}
