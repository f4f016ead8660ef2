# The cache is enough to admit, so a label for the old controller passes until the watch has seen the upgrade.
rule: arc-version-mismatch
expect: quiet
fixtures: [arc-namespace, arc-controller]
stale: [{base: arc-controller-0.13.1}]
write: {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
