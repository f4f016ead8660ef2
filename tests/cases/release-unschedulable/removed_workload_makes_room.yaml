# The upgrade deletes the Deployment whose pod is in the way.
expect: quiet
cluster:
  - {base: node-a}
  - {base: resident-of-web}
  - {helmRelease: {status: deployed, objects: [{base: deployment}]}}
write:
  helmRelease:
    status: pending-upgrade
    revision: 2
    objects:
      - {base: cache, spec: {template: {spec: {base: most-of-a-node}}}}
