# An old pod goes first and makes room.
expect: quiet
cluster:
  - {base: full-quota}
  - {base: running-pair}
  - {helmRelease: {status: deployed, objects: [{base: pair}]}}
write:
  helmRelease:
    revision: 2
    status: pending-upgrade
    objects:
      - {base: pair-with-new-image, spec: {strategy: {rollingUpdate: {maxUnavailable: 1}}}}
