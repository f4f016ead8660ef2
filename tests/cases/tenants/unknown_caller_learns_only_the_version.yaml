rule: arc-version-mismatch
expect: deny
unknownCaller: true
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.9.2}}}
