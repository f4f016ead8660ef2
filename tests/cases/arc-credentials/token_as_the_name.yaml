# This token is a valid name too, and must not be repeated in a command.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigSecret: glpat-planted-token}
