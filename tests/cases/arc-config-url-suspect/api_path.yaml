# This is the API's address on an enterprise server.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "https://ghes.example.test/api/v3"}
