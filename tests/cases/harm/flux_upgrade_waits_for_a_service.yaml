# Another HelmRelease of the same commit may bring it, and Flux would not try again.
rule: precondition-unmet
expect: warn
cluster: [{helmRelease: {status: deployed, version: 1.0.0, objects: [{base: flux-settings}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, version: 1.1.0, objects: [{base: flux-settings}, {base: needs-postgres}]}}
