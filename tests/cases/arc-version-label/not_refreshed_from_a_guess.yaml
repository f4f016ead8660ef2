# Overwriting with a wrong guess would kill a working set.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-latest}
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}, annotations: {forecheck.dev/injected-version: 0.13.1}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}, annotations: {forecheck.dev/injected-version: 0.13.1}}
  spec: {maxRunners: 3}
