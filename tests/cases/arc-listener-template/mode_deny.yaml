# The operator can forbid templates.
expect: deny
fixtures: [arc-namespace, arc-controller]
config: {rules: {arc-listener-template: deny}}
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {nodeSelector: {pool: system}, containers: [{name: listener, image: listener, env: [{name: TOKEN, value: planted-token}]}]}}}
