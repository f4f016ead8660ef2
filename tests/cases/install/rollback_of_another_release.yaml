# A pending rollback that does not hold the object excuses nothing.
rule: arc-runner-bounds
expect: deny
cluster: [{helmRelease: {status: pending-rollback, namespace: other, objects: [{base: impossible-set}]}}]
write: {base: impossible-set}
