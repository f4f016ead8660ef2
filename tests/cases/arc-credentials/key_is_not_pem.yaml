# The value is judged without being quoted.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-app-secret, stringData: {github_app_private_key: planted-token}}
write: {base: runner-set}
