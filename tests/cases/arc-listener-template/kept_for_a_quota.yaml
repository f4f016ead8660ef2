# A quota on requests refuses a pod that has none.
expect: warn
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: cpu, namespace: arc-systems}, spec: {hard: {requests.cpu: 4}}}
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {containers: [{name: listener, resources: {requests: {cpu: 10m}}}]}}}
