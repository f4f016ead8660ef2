# No release can make a label of this.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "https://github.com/example-org/c++/"}
