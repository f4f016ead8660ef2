# Nothing on the set points to the namespace of this record.
rule: arc-runner-bounds
expect: deny
cluster: [{helmRelease: {storedIn: tenant, values: {forecheck: {skip: [arc-runner-bounds]}}, objects: [{base: impossible-set}]}}]
write: {base: impossible-set}
