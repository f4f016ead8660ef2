expect: warn
forbidden: [queues]
cluster: [{base: queue-crd}, {helmRelease: {status: deployed, objects: [{base: queue-crd}]}}]
write: {base: has-only-settings}
