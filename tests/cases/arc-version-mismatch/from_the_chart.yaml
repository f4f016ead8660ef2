# A rendered set's spec belongs to its version, so relabelling is not the remedy.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1, helm.sh/chart: gha-rs-0.13.1}}
