# The API address that ARC derives has no host.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "github.com/example-org"}
