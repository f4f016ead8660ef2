# ARC puts "api." before the host itself.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "https://api.github.com/example-org"}
