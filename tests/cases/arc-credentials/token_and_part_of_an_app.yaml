# The controller ignores an incomplete App beside a token.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-secret, stringData: {github_token: planted-token, github_app_id: "1"}}
write: {base: runner-set}
