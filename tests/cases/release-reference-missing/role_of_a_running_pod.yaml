# The operator may create Secrets here, and nothing keeps it from starting.
expect: quiet
write: {helmRelease: {objects: [{base: web}, {base: operator}, {base: maker-account}, {base: maker-role}, {base: maker-binding}]}}
