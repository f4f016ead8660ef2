# The hook sees the stored Secret, and not the one that the upgrade brings.
expect: warn
cluster: [{base: database}, {helmRelease: {status: deployed, objects: [{base: database}]}}]
write:
  helmRelease:
    status: pending-upgrade
    revision: 2
    objects:
      - {base: database, stringData: {user: shop}}
      - base: migration
        spec: {template: {spec: {containers: [{name: web, image: web, env: [{name: A, valueFrom: {secretKeyRef: {name: database, key: user}}}]}]}}}
