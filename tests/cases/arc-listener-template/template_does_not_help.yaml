# This template sets nothing that Pod Security looks at.
expect: fix
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: Namespace, metadata: {name: arc-systems, labels: {pod-security.kubernetes.io/enforce: restricted}}}
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {tolerations: [{operator: Exists}], containers: []}}}
