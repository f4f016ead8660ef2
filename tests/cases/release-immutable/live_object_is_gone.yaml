# Helm creates it anew.
expect: quiet
base: selector-upgrade
cluster: [{helmRelease: {status: deployed, objects: [{base: deployment}]}}]
