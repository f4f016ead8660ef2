# The webhook leaves CEL to the API server.
expect: quiet
cluster: [{base: sized-crd}]
write: {helmRelease: {objects: [{base: widget, spec: {size: 7}}]}}
