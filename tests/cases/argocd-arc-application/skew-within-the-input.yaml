# arc-version-mismatch reports it, once.
expect: quiet
alsoDenied: [arc-version-mismatch]
check:
  offline: true
  files:
    arc.yaml:
      - {base: arc-controller}
      - {base: old-set-chart-application}
