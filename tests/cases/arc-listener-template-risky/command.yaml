# The command replaces the built-in one.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {containers: [{name: listener, command: [/bin/sh]}]}}}
