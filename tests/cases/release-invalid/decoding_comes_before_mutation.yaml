# No webhook is sent an object that cannot be decoded.
expect: deny
cluster: [{base: mutator}]
write: {helmRelease: {objects: [{base: deployment, spec: {replicas: "2"}}]}}
