# The ConfigMap is created before the webhook is in force.
expect: quiet
write: {helmRelease: {objects: [{base: settings}, {base: guard-service}, {base: guard-deployment}, {base: guard}]}}
