# The host alone names nothing to register with.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "https://github.com/"}
