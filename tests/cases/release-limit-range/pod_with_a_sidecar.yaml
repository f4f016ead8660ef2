# A sidecar adds to the pod's limit.
expect: warn
cluster:
  - {base: limit-range, spec: {limits: [{type: Container, default: {cpu: 300m}}]}}
  - {base: limit-range, metadata: {name: pods}, spec: {limits: [{type: Pod, max: {cpu: 500m}}]}}
write: {base: pair, spec: {template: {spec: {initContainers: [{name: proxy, image: proxy, restartPolicy: Always}]}}}}
