# Older controllers parse the id as a number.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-app-secret, stringData: {github_app_id: planted-token}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.11.0}}
