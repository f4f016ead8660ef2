# A replace drops the injected label, which is by now out of date.
expect: fix
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.14.1}, annotations: {forecheck.dev/injected-version: 0.14.1}}
write:
  base: runner-set
  metadata: {labels: null}
