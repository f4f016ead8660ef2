# Changing the template of a live set would replace its runners.
expect: quiet
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  spec: {template: {spec: {restartPolicy: null}}}
write:
  base: runner-set
  spec: {template: {spec: {restartPolicy: null}}}
