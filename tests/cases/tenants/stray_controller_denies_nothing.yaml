# Its ServiceAccount may not act on runner sets.
rule: arc-version-mismatch
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster: [{base: arc-controller-0.9.2, metadata: {name: trial, namespace: tenant}}]
write: {base: runner-set}
