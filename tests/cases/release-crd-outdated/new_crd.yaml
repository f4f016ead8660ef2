expect: warn
cluster: [{helmRelease: {status: deployed}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [], crds: [{base: queue-crd}]}}
