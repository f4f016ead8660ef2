# cert-manager makes the Secret that a Certificate names.
expect: quiet
write:
  helmRelease:
    objects: [{base: web}, {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web}, spec: {secretName: database}}]
