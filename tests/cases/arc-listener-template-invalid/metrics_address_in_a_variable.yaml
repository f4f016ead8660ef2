# The variable may turn metrics off.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, args: [--auto-scaling-runner-set-only, "--listener-metrics-addr=$(ADDRESS)"]}]}}}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {containers: [{name: listener, ports: [{name: metrics, containerPort: 8080}]}]}}}
