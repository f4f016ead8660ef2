# The key is right, so there is no near miss to name.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-secret, stringData: {github_token: ""}}
write: {base: runner-set}
