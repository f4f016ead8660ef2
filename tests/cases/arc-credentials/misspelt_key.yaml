# The near miss is named.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-secret, stringData: {github-token: planted-token}}
write: {base: runner-set}
