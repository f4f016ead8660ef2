# A container gets its default even if the pod has a request of its own.
expect: warn
cluster:
  - {base: limit-range, spec: {limits: [{type: Container, defaultRequest: {cpu: 800m}}]}}
write: {base: deployment, spec: {template: {spec: {resources: {requests: {cpu: 100m}}}}}}
