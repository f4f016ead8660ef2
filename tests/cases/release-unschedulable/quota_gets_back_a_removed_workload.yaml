# The new pods are tried again once Helm has deleted the old Deployment.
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
      - {base: pair, metadata: {name: api}}
