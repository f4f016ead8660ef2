# A guess never denies.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, image: "controller:v0.11.0-fips", args: [--auto-scaling-runner-set-only]}]}}}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.11.0}}
