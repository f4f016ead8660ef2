# The install works, without the toleration.
expect: warn
write: {helmRelease: {objects: [{base: misplaced-field}]}}
