# A Job runs first.
expect: warn
write: {helmRelease: {objects: [{base: setup-hook}, {base: settings, metadata: {namespace: tools}}]}}
