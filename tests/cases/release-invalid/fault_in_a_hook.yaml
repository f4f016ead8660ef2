# Helm records its hooks under --no-hooks too.
expect: warn
write: {helmRelease: {objects: [{base: setup-hook, spec: {backoffLimit: many}}]}}
