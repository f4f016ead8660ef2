# The pod that it asks for runs on the last node.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
  - {base: resident-of-web, spec: {nodeName: c}}
write:
  helmRelease:
    objects:
      - {base: cache, spec: {template: {spec: {affinity: {base: beside-web}}}}}
