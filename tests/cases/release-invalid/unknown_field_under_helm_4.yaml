# A server-side apply refuses a field that stands at the wrong level.
expect: deny
write: {helmRelease: {applyMethod: ssa, objects: [{base: misplaced-field}]}}
