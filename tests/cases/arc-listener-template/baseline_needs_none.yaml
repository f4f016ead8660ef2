# A bare listener meets the baseline level.
expect: fix
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: Namespace, metadata: {name: arc-systems, labels: {pod-security.kubernetes.io/enforce: baseline}}}
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {securityContext: {runAsNonRoot: true}, containers: [{name: listener}]}}}
