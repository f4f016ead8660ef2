expect: quiet
cluster: [{base: queue-crd}, {base: orders-queue}, {helmRelease: {status: deployed, objects: [{base: queue-crd}, {base: orders-queue}]}}]
write: {base: has-only-settings}
