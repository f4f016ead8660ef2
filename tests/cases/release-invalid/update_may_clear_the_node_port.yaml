# The API server drops a node port when the type changes.
expect: quiet
cluster: [{base: on-node-port}, {helmRelease: {status: deployed, objects: [{base: on-node-port}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: on-node-port, spec: {type: ClusterIP}}]}}
