expect: deny
cluster: [{base: queue-crd}, {base: orders-queue, metadata: {namespace: team}}, {helmRelease: {status: deployed, objects: [{base: queue-crd}]}}]
write: {base: has-only-settings}
