# Objects may still be stored in that version.
expect: deny
cluster: [{base: widget-crd, status: {storedVersions: [v1alpha1, v1]}, spec: {versions: [{name: v1alpha1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}, {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}]
write: {helmRelease: {objects: [{base: widget-crd}]}}
