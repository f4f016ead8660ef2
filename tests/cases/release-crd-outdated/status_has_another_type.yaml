expect: warn
cluster: [{base: queue-crd}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [], crds: [{base: queue-crd, spec: {versions: [{base: queue-version, schema: {openAPIV3Schema: {properties: {status: {properties: {failed: {type: string}}}}}}}]}}]}}
