# From 0.12.0 a client id will do.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-app-secret, stringData: {github_app_id: planted-token}}
write: {base: runner-set}
