# Hooks of one weight run by name, and not by kind.
expect: warn
write: {helmRelease: {objects: [{base: migration, metadata: {name: apply-schema}}, {base: database-hook}]}}
