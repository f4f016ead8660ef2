# A client-side apply only drops it.
expect: quiet
write: {helmRelease: {objects: [{base: misplaced-field}]}}
