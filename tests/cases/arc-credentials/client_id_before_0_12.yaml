# Older controllers parse the id as a number.
expect: warn
fixtures: [arc-namespace]
cluster:
  - {base: arc-app-secret, stringData: {github_app_id: planted-token}}
  - base: arc-controller
    metadata: {labels: {app.kubernetes.io/version: 0.11.0}}
    spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.11.0"}]}}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.11.0}}
