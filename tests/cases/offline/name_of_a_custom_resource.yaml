rule: release-invalid
expect: warn
check:
  repository: true
  offline: true
  files:
    app.yaml: [{base: argo-apps}]
    apps/all.yaml: [{apiVersion: monitoring.coreos.com/v1, kind: Probe, metadata: {name: nfs_probe}}]
