# Only the new workload is denied.
rule: release-reference-missing
expect: deny
config: {rules: {release-reference-missing: deny}}
cluster: [{helmRelease: {status: deployed, storage: ConfigMap, objects: [{base: web}]}}]
write: {helmRelease: {status: pending-upgrade, storage: ConfigMap, revision: 2, objects: [{base: web}, {base: web, metadata: {name: worker}}]}}
