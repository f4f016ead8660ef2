# A Job runs first.
expect: warn
cluster: [{base: on-node-port, metadata: {name: old}}]
write: {helmRelease: {objects: [{base: setup-hook}, {base: on-node-port}]}}
