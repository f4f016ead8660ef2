# The other Deployment's pods are created once the webhook is up, which it never is.
expect: warn
write: {helmRelease: {objects: [{base: guard-service}, {base: guard-deployment}, {base: deployment}, {base: pod-guard}]}}
