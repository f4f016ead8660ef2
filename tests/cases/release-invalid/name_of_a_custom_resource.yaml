# The name of any object of a CRD must be a subdomain.
expect: deny
cluster: [{base: widget-crd}]
write: {helmRelease: {objects: [{base: widget, metadata: {name: My_Gadget}}]}}
