# The previous revision lacked the Secret too, so an unchanged upgrade is not refused.
rule: release-reference-missing
expect: warn
config: {rules: {release-reference-missing: deny}}
cluster: [{helmRelease: {status: deployed, objects: [{base: web}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: web}]}}
