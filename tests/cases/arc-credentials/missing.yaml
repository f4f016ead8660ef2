# The controller retries until the Secret is there.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigSecret: other}
