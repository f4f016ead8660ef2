# The operator can forbid skipping.
expect: deny
fixtures: [arc-namespace, arc-controller]
config: {allowSkip: false}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}, annotations: {forecheck.dev/skip: "arc-version-mismatch"}}
