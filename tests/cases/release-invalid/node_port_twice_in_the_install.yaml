# The second Service would be refused.
expect: deny
write: {helmRelease: {objects: [{base: on-node-port}, {base: on-node-port, metadata: {name: admin}}]}}
