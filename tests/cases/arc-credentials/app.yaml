# A complete App needs no token.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-app-secret}
write: {base: runner-set}
