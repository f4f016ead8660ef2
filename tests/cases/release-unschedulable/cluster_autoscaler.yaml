# Cluster Autoscaler's status shows that it may add a node.
expect: quiet
cluster:
  - {base: node-a}
  - {base: resident}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system}}
write: {base: large-web}
