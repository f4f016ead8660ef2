# The label value would start with a dot.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.9.2}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}}
  spec: {githubConfigUrl: "https://github.com/example-org/.github"}
