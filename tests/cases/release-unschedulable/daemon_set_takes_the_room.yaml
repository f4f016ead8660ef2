# The DaemonSet takes half of each node.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: agent, spec: {template: {spec: {base: one-cpu}}}}
      - {base: large-web}
