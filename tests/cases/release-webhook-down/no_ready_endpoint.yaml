# The resource name comes from discovery, and is not guessed from the kind.
expect: deny
cluster:
  - {base: widget-crd}
  - {base: guard}
  - {base: guard-service}
  - {base: guard-endpoints, endpoints: [{addresses: [10.0.0.1], conditions: {ready: false}}]}
write: {helmRelease: {objects: [{base: widget}]}}
