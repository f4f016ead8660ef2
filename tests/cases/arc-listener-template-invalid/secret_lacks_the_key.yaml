expect: warn
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: Secret, metadata: {name: tracing, namespace: arc-systems}, stringData: {other: x}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {containers: [{name: listener, env: [{name: A, valueFrom: {secretKeyRef: {name: tracing, key: token}}}]}]}}}
