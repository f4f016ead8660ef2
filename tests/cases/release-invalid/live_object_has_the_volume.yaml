# Helm keeps the fields that it never set.
expect: quiet
cluster:
  - {base: deployment, spec: {template: {spec: {volumes: [{name: logs, emptyDir: {}}]}}}}
  - {helmRelease: {status: deployed, objects: [{base: deployment}]}}
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: mount-without-volume}]}}
