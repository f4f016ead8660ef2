# The API server lets a value pass that an update does not change.
expect: quiet
cluster: [{base: sized-crd}, {base: widget, spec: {size: 11, engine: classic}}]
write: {helmRelease: {applyMethod: ssa, objects: [{base: widget, spec: {size: 11, engine: stream}}]}}
