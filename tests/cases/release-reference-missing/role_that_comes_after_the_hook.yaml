# The operator is created only once the hook has finished.
expect: warn
write: {helmRelease: {objects: [{base: migration}, {base: operator}, {base: maker-account}, {base: maker-role}, {base: maker-binding}]}}
