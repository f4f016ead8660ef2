# What only warned at the release must not be denied half way through it.
rule: arc-runner-bounds
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - helmRelease: {status: failed, version: 1.0.0, objects: [{base: flux-settings}]}
  - helmRelease: {status: pending-upgrade, revision: 2, version: 1.1.0, objects: [{base: flux-settings}, {base: impossible-set}]}
fieldManager: helm-controller
write: {base: impossible-set}
