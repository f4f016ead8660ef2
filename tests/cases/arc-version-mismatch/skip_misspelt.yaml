# A skip that names no rule is pointed out.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}, annotations: {forecheck.dev/skip: "arc-version-mismach"}}
