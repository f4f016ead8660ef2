expect: quiet
cluster: [{base: wider-queue-crd}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [], crds: [{base: queue-crd}]}}
