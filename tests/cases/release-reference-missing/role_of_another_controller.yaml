# The account is not the release's, so some controller that is already there may run as it.
expect: quiet
write: {helmRelease: {objects: [{base: web}, {base: maker-role}, {base: maker-binding}]}}
