# The label warn refuses nothing.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/warn: restricted}}}
write: {base: runner-set}
