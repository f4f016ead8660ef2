# The controller refuses to choose.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-app-secret, stringData: {github_token: planted-token}}
write: {base: runner-set}
