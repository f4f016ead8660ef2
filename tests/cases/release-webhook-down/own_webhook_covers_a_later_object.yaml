# Helm creates custom resources after webhook configurations, and does not wait for pods in between.
expect: warn
cluster: [{base: widget-crd}]
write: {helmRelease: {objects: [{base: guard-service}, {base: guard-deployment}, {base: guard}, {base: widget}]}}
