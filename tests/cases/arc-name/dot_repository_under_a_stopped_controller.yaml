# The controller may come back at a later version.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.9.2, spec: {replicas: 0}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}}
  spec: {githubConfigUrl: "https://github.com/example-org/.github"}
