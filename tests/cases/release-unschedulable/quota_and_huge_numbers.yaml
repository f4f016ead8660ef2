# The product of the largest numbers does not overflow.
expect: warn
cluster:
  - {base: quota, spec: {hard: {cpu: 1}}}
write: {base: deployment, spec: {replicas: 2000000000, template: {spec: {containers: [{name: web, image: web, resources: {requests: {cpu: '1e30'}}}]}}}}
