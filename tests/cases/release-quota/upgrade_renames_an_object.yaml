# Helm creates the new one before it deletes the old one.
expect: warn
cluster:
  - {base: quota, spec: {hard: {configmaps: 1}}, status: {used: {configmaps: 1}}}
  - {base: quota-settings}
  - {helmRelease: {status: deployed, objects: [{base: quota-settings}]}}
write:
  helmRelease:
    revision: 2
    status: pending-upgrade
    objects:
      - {base: quota-settings, metadata: {name: renamed}}
