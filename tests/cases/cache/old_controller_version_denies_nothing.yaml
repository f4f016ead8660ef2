# The controller has just been upgraded, and the watch has yet to see that.
rule: arc-version-mismatch
expect: quiet
fixtures: [arc-namespace, arc-controller]
stale: [{base: arc-controller-0.13.1}]
write: {base: runner-set}
