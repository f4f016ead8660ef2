# A virtual node's size is no bound.
expect: quiet
cluster:
  - {base: node, metadata: {labels: {type: virtual-kubelet}}}
write: {base: deployment, spec: {replicas: 4, template: {spec: {base: most-of-a-node}}}}
