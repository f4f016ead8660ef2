# Nothing on the object names Flux's storageNamespace.
rule: arc-runner-bounds
expect: warn
cluster: [{helmRelease: {status: pending-rollback, storedIn: releases, objects: [{base: impossible-set}]}}]
write: {base: impossible-set}
