# The operator can exempt sets by name.
expect: quiet
fixtures: [arc-namespace, arc-controller]
config: {exemptions: [{names: [legacy-*]}]}
write:
  base: runner-set
  metadata: {name: legacy-linux, labels: {app.kubernetes.io/version: 0.9.2}}
