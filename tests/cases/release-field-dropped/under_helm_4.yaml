# There it is refused, and not dropped.
expect: quiet
alsoDenied: [release-invalid]
write: {helmRelease: {applyMethod: ssa, objects: [{base: misplaced-field}]}}
