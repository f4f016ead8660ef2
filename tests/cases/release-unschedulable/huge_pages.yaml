# A node that lists no huge pages has none.
expect: warn
cluster:
  - {base: node-a}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, resources: {limits: {hugepages-2Mi: 64Mi, memory: 1Gi}}}]}}}}
