# A node has each host port once, and hostNetwork makes every port one.
expect: warn
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: node-c}
write: {base: deployment, spec: {replicas: 4, template: {spec: {hostNetwork: true, containers: [{name: web, image: web, ports: [{containerPort: 80}]}]}}}}
