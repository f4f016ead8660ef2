# A quarter of two replicas rounds down to none that may be unavailable.
expect: warn
cluster:
  - {base: full-quota}
  - {base: running-pair}
  - {helmRelease: {status: deployed, objects: [{base: pair}]}}
write:
  helmRelease:
    revision: 2
    status: pending-upgrade
    objects:
      - {base: pair-with-new-image}
