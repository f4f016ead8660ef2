# Nothing is trimmed.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-app-secret, stringData: {github_app_id: "1\n", github_app_installation_id: "2\n"}}
write: {base: runner-set}
