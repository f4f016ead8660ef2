# Kubernetes would default to Always.
expect: fix
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {restartPolicy: null}}}
