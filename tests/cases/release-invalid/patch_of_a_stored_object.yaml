# Server-side apply takes the other fields from the stored object.
expect: quiet
cluster: [{base: deployment}]
check: {files: {all.yaml: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}]}}
