# Nothing is trimmed.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-secret, stringData: {github_token: "planted-token\n"}}
write: {base: runner-set}
