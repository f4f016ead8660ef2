rule: release-invalid
expect: warn
check:
  repository: true
  offline: true
  files:
    all.yaml: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {resources: {requests: {storage: 5Gi}}}}]
