# YAML reads an unquoted 0.14 as a number.
expect: deny
alsoDenied: [release-invalid]
fixtures: [arc-namespace, arc-controller, crds]
check:
  files:
    set.yaml: [{base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.14}}}]
