# The webhook may put the old selector back.
expect: warn
base: selector-upgrade
cluster: [{base: mutator}, {base: deployment}, {helmRelease: {status: deployed, objects: [{base: deployment}]}}]
