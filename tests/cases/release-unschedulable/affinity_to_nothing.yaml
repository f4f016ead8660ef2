# No pod has the label, and the release brings none.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: cache, spec: {template: {spec: {affinity: {base: beside-web}}}}}
