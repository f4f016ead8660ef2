# Four pods need the port on three nodes.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {replicas: 2, template: {spec: {base: on-host-port}}}}
      - {base: cache, spec: {replicas: 2, template: {spec: {base: on-host-port}}}}
