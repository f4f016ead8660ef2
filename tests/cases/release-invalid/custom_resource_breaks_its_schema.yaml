# The cluster's CRD has a bound, an enum and a pattern.
expect: deny
cluster: [{base: sized-crd}]
write: {helmRelease: {objects: [{base: widget, spec: {size: 11, engine: Classic, interval: 15sec}}]}}
