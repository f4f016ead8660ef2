# Helm reads the resource policy from the live object.
expect: quiet
cluster:
  - {base: database, metadata: {annotations: {helm.sh/resource-policy: keep}}}
  - {helmRelease: {status: deployed, objects: [{base: web}, {base: database}]}}
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: web}]}}
