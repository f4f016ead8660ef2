expect: warn
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: small, namespace: arc-systems}, spec: {hard: {requests.cpu: "1"}}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {containers: [{name: listener, resources: {requests: {cpu: "2"}}}]}}}
