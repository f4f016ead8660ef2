# Without a target, the Secret is named after the ExternalSecret.
expect: quiet
write: {helmRelease: {objects: [{base: web}, {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: database}}]}}
