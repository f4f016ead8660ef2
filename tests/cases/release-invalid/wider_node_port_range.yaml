# A stored Service shows that the range is not the default one.
expect: quiet
cluster: [{base: on-node-port, metadata: {name: old}, spec: {ports: [{port: 80, nodePort: 80}]}}]
write: {helmRelease: {objects: [{base: on-node-port, spec: {ports: [{port: 80, nodePort: 443}]}}]}}
