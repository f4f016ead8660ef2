# The same version now reaches a set that it did not.
expect: deny
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
old: {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, args: [--auto-scaling-runner-set-only, --watch-namespace=team]}]}}}}
write: {base: arc-controller}
