# The set has just been given the label that the new controller keeps.
rule: arc-controller-upgrade
expect: quiet
fixtures: [arc-namespace]
cluster: [{base: runner-set}]
stale: [{base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}]
write: {base: arc-controller}
