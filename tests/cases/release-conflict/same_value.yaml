# Two managers may share a field.
expect: quiet
cluster: [{base: scaled-by-hand}]
write: {helmRelease: {applyMethod: ssa, objects: [{base: deployment, spec: {replicas: 5}}]}}
