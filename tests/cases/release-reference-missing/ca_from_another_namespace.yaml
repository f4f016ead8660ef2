expect: warn
write: {helmRelease: {objects: [{base: database}, {base: queue-crd, metadata: {annotations: {cert-manager.io/inject-ca-from-secret: system/database}}}]}}
