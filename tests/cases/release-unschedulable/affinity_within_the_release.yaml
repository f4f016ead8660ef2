# The release brings the pod that it asks for.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: cache, spec: {template: {spec: {affinity: {base: beside-web}}}}}
      - {base: deployment}
