# The set has no annotation of its own when it arrives.
rule: arc-runner-bounds
expect: quiet
cluster: [{helmRelease: {values: {forecheck: {skip: arc-runner-bounds}}, objects: [{base: impossible-set}]}}]
write: {base: impossible-set}
