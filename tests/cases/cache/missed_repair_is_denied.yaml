# The cache has no controller to take the label from. Validation reads live, and says which label to add.
rule: arc-version-label
expect: deny
fixtures: [arc-namespace]
cluster: [{base: arc-controller}]
stale: []
write: {base: runner-set, metadata: {labels: null}}
