# The release creates the account, and runs nothing as it.
expect: warn
write: {helmRelease: {objects: [{base: web}, {base: maker-account}, {base: maker-role}, {base: maker-binding}]}}
