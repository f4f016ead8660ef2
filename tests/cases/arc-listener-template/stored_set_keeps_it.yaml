# Removing it would restart a working listener somewhere else.
expect: quiet
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  spec: {listenerTemplate: {spec: {nodeSelector: {pool: system}, containers: [{name: listener, image: listener, env: [{name: TOKEN, value: planted-token}]}]}}}
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {nodeSelector: {pool: system}, containers: [{name: listener, image: listener, env: [{name: TOKEN, value: planted-token}]}]}}}
