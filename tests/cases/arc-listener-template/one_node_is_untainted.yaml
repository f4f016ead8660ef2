# A bare listener can run there.
expect: fix
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: Node, metadata: {name: system}, spec: {taints: [{key: pool, value: system, effect: NoSchedule}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: general}}
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {tolerations: [{operator: Exists}], containers: []}}}
