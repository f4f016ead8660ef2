# Plain HTTP, a port, any case and a trailing slash all work.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "http://ghes.example.test:8080/Enterprises/acme/"}
