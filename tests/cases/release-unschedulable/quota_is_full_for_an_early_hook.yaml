# The old pods still run during a pre-upgrade hook.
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
      - {base: job-of-200m, metadata: {annotations: {helm.sh/hook: pre-upgrade}}}
