# Helm creates the new Service before it deletes the old one.
expect: deny
cluster: [{base: on-node-port}, {helmRelease: {status: deployed, objects: [{base: on-node-port}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: on-node-port, metadata: {name: shop}}]}}
