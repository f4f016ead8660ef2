expect: quiet
cluster: [{helmRelease: {status: deployed, crds: [{base: queue-crd}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [], crds: [{base: wider-queue-crd}]}}
