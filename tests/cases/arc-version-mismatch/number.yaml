# YAML reads an unquoted 0.14 as a number.
expect: deny
fixtures: [arc-namespace, arc-controller]
check:
  files:
    set.yaml: [{base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.14}}}]
