expect: quiet
fixtures: [arc-controller-chart]
cluster:
  - {apiVersion: v1, kind: Secret, metadata: {name: tracing, namespace: arc-systems}, stringData: {token: x}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: arc-systems, labels: {pod-security.kubernetes.io/enforce: baseline}}}
  - {apiVersion: v1, kind: Node, metadata: {name: one, labels: {pool: general}}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: small, namespace: arc-systems}, spec: {hard: {requests.cpu: "1"}}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {nodeSelector: {pool: general}, containers: [{name: listener, resources: {requests: {cpu: 100m}}, env: [{name: A, valueFrom: {secretKeyRef: {name: tracing, key: token}}}]}]}}}
