# The cache raises the suspicion, and the denial names the version that is running.
rule: arc-version-mismatch
expect: deny
fixtures: [arc-namespace, arc-controller]
stale: [{base: arc-controller-0.13.1}]
write: {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.12.0}}}
