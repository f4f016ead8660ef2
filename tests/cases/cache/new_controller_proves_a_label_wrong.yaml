# The cache has no controller yet. Reading live before that is said also shows that the label is wrong.
rule: arc-version-mismatch
expect: deny
fixtures: [arc-namespace]
cluster: [{base: arc-controller}]
stale: []
write: {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
