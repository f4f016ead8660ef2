# With no deployed revision, Helm upgrades from the last one.
rule: release-reference-missing
expect: warn
config: {rules: {release-reference-missing: deny}}
cluster: [{helmRelease: {status: failed, objects: [{base: web}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: web}]}}
