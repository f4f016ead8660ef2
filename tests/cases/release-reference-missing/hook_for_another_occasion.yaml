# A test hook is created only by `helm test`.
expect: warn
write: {helmRelease: {objects: [{base: web}, {base: database, metadata: {annotations: {helm.sh/hook: test}}}]}}
