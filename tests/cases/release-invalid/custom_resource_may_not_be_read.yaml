# The stored object may have that value already.
expect: warn
forbidden: [widgetries]
cluster: [{base: sized-crd}]
write: {helmRelease: {objects: [{base: widget, spec: {size: 11}}]}}
