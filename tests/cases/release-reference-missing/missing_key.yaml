# The near miss is named, and no value is.
expect: warn
cluster: [{base: database}]
write:
  base: deployment
  spec: {template: {spec: {containers: [{name: web, image: web, env: [{name: A, valueFrom: {secretKeyRef: {name: database, key: pasword}}}]}]}}}
