# ARC gives a listener no securityContext, and runs it in the controller's namespace.
expect: warn
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: Namespace, metadata: {name: arc-systems, labels: {pod-security.kubernetes.io/enforce: restricted}}}
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {securityContext: {runAsNonRoot: true}, containers: [{name: listener}]}}}
