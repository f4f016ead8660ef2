# The controller cuts a long name.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "https://github.com/example-org/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
