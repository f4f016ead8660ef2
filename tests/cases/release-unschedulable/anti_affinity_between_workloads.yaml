# Every node gets a pod of web, which the other may not join.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {replicas: 3, template: {spec: {affinity: {base: apart-from-web}}}}}
      - {base: cache, spec: {template: {spec: {affinity: {base: apart-from-web}}}}}
