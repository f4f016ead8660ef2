# Helm applies the manifest only after its pre-install hooks have finished.
expect: warn
write: {helmRelease: {objects: [{base: migration}, {base: database}]}}
