# A strategic merge patch clears the other keys of a strategy.
expect: quiet
cluster: [{base: scaled-by-hand}, {helmRelease: {status: deployed, objects: [{base: deployment}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: deployment, spec: {strategy: {type: Recreate}}}]}}
