# From 0.11.0 the controller trims the dot.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "https://github.com/example-org/.github"}
