# Secret database comes before Job migrate. Helm ignores the case of an event.
expect: quiet
write: {helmRelease: {objects: [{base: migration}, {base: database, metadata: {annotations: {helm.sh/hook: Pre-Install}}}]}}
