# The cache is enough to repair, so until the watch has seen the upgrade, a set gets a label that ARC deletes it for.
rule: arc-version-label
expect: fix
fixtures: [arc-namespace, arc-controller]
stale: [{base: arc-controller-0.13.1}]
write: {base: runner-set, metadata: {labels: null}}
