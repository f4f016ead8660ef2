# A listener does not inherit the controller's tolerations.
expect: warn
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: Node, metadata: {name: system}, spec: {taints: [{key: pool, value: system, effect: NoSchedule}]}}
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {tolerations: [{operator: Exists}], containers: []}}}
