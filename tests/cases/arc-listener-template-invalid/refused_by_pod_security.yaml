expect: warn
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: Namespace, metadata: {name: arc-systems, labels: {pod-security.kubernetes.io/enforce: baseline}}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {hostNetwork: true, containers: [{name: listener}]}}}
