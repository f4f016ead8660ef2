expect: warn
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: Node, metadata: {name: one, labels: {pool: general}}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {nodeSelector: {pool: system}, containers: [{name: listener}]}}}
