expect: warn
cluster: [{base: queue-crd}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: flux-settings}], crds: [{base: wider-queue-crd}]}}
