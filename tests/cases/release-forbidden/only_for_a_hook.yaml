# The hook may be skipped.
expect: warn
user: installer
cluster: [{base: installer-role}, {base: installer-binding}]
write: {helmRelease: {objects: [{base: setup-hook}]}}
