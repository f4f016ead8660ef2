# Only a proven need keeps the template.
expect: fix
fixtures: [arc-controller-chart]
forbidden: [namespaces]
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {securityContext: {runAsNonRoot: true}, containers: [{name: listener}]}}}
