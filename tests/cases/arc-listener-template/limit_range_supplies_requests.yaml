# A bare listener gets the default.
expect: fix
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: cpu, namespace: arc-systems}, spec: {hard: {requests.cpu: 4}}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: cpu, namespace: arc-systems}, spec: {limits: [{type: Container, defaultRequest: {cpu: 10m}}]}}
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {containers: [{name: listener, resources: {requests: {cpu: 10m}}}]}}}
