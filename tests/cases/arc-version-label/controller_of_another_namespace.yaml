# Only the controller that watches this namespace counts.
expect: fix
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.13.1}
  - {base: arc-controller, metadata: {name: other, namespace: other}, spec: {template: {spec: {containers: [{base: arc-manager, args: [--auto-scaling-runner-set-only, --watch-single-namespace, team]}]}}}}
write:
  base: runner-set
  metadata: {labels: null}
