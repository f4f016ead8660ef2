rule: release-target-missing
expect: warn
check:
  repository: true
  offline: true
  files:
    all.yaml: [{base: deployment}, {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {name: web}, ports: [{port: 80}]}}]
