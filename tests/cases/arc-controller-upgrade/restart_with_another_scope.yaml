# Changing the scope in the same write does not hide the restart.
expect: deny
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
old: {base: arc-controller, spec: {replicas: 0}}
write: {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, args: [--auto-scaling-runner-set-only, --watch-namespace=default]}]}}}}
