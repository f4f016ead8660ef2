# A first install updates what an earlier release left.
expect: deny
cluster: [{base: deployment}]
write: {helmRelease: {objects: [{base: relabelled}]}}
