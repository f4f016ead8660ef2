# 0.12.0 has default metrics.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, args: [--auto-scaling-runner-set-only]}]}}}}
write: {base: runner-set}
