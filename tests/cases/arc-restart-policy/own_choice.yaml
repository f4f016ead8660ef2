# A policy that the user wrote is the user's.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {restartPolicy: OnFailure}}}
