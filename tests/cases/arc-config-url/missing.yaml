# The CRD does not require it.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: null}
