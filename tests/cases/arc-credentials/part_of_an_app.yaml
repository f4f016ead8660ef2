# An empty value counts as missing.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-app-secret, stringData: {github_app_private_key: ""}}
write: {base: runner-set}
