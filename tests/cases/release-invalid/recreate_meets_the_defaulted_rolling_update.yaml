# Nobody owns the default, so a server-side apply leaves it.
expect: deny
cluster: [{base: scaled-by-hand}]
write: {helmRelease: {applyMethod: ssa, status: pending-upgrade, revision: 2, objects: [{base: deployment, spec: {strategy: {type: Recreate}}}]}}
