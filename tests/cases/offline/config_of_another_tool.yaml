rule: release-invalid
expect: quiet
check:
  repository: true
  offline: true
  files:
    all.yaml: [{apiVersion: backstage.io/v1alpha1, kind: Component, metadata: {name: My_Shop}}]
