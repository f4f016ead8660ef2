# A limit is the request where none is given.
expect: warn
cluster: [{base: node}]
write: {base: deployment, kind: DaemonSet, spec: {template: {spec: {containers: [{name: web, image: web, resources: {limits: {cpu: 4}}}]}}}}
