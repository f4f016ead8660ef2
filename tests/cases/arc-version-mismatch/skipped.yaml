# The annotation takes a list with commas.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}, annotations: {forecheck.dev/skip: "arc-name, arc-version-mismatch"}}
