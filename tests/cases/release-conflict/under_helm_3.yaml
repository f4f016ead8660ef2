# A patch knows no conflicts.
expect: quiet
cluster: [{base: scaled-by-hand}]
write: {helmRelease: {objects: [{base: deployment, spec: {replicas: 2}}]}}
